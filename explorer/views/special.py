"""Special tokens as tables for people to read."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from explorer.analysis import special
from explorer.core.frames import Frame
from explorer.core.tokenizer import Tokenizer
from explorer.prompts.chat import overhead
from explorer.prompts.prompt import Prompt
from explorer.views.palette import short_labels
from explorer.views.tables import visible


def role_grid(tokenizers: Sequence[Tokenizer]) -> pd.DataFrame:
    """A row a tokenizer and a column a role. Each cell has the piece and the id."""
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    rows = {name: {"Tokenizer": label} for name, label in labels.items()}
    for name, role, piece, token_id in special.roles(tokenizers).itertuples(index=False):
        cell = "–" if pd.isna(token_id) else f"{visible(piece)}  {token_id}"
        rows[name][special.ROLES[role]] = cell
    return pd.DataFrame(rows.values())


def roles_html(tokenizers: Sequence[Tokenizer]) -> str:
    """`role_grid` as a table that fits its column: where room is short, an id goes under its piece."""

    def cell(text: str) -> str:
        piece, _, token_id = text.partition("  ")
        return f"<td><span>{escape(piece)}</span> <small>{token_id}</small></td>"

    grid = role_grid(tokenizers)
    head = "".join(f"<th>{role}</th>" for role in grid.columns)
    body = "".join(
        f'<tr><th scope="row">{escape(label)}</th>{"".join(map(cell, cells))}</tr>'
        for label, *cells in grid.itertuples(index=False)
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="te-roles">{table}</div>'


def frame_table(tokenizers: Sequence[Tokenizer]) -> pd.DataFrame:
    """What each tokenizer puts around a text A, and around a pair A and B."""

    def written(tokenizer: Tokenizer, frame: Frame) -> str:
        lookup = tokenizer.vocabulary.lookup
        return " ".join(p if isinstance(p, str) else visible(lookup([p])[0].piece) for p in frame)

    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    rows = [(labels[t.name], *(written(t, frame) for frame in t.frames)) for t in tokenizers]
    return pd.DataFrame(rows, columns=["Tokenizer", "One text", "A pair"])


def overhead_table(prompts: Mapping[str, Prompt]) -> pd.DataFrame:
    """How many ids of each prompt are the messages' own, and how many the template's."""
    rows = [
        (label, len(prompt), len(prompt) - added, added, 100 * added / max(len(prompt), 1))
        for label, prompt in prompts.items()
        for added in [overhead(prompt)]
    ]
    return pd.DataFrame(rows, columns=["Tokenizer", "Tokens", "Messages", "Template", "Overhead"])
