"""One text in every tokenizer, where one tokenizer's failure spares the others."""

from collections.abc import Callable, Hashable, Sequence

from explorer.analysis.comparison import check_length
from explorer.errors import ExplorerError
from explorer.text import clean
from explorer.tokenization import Tokenization
from explorer.tokenizer import Tokenizer
from explorer.ui.state import last_result
from explorer.ui.token_view import show_tokens
from explorer.views.tokens.view import Panels


def show_each(
    slot: str,
    text: str,
    tokenizers: Sequence[Tokenizer],
    cut: Callable[[Tokenizer], Tokenization],
    options: Hashable = None,
) -> dict[str, Tokenization]:
    """Gives the tokenizations that succeeded. `options` is all else that `cut` depends on."""
    check_length(len(text))

    def attempt(tokenizer: Tokenizer) -> Tokenization | Exception:
        try:
            return cut(tokenizer)
        except ExplorerError as error:
            return error

    panels: Panels = last_result(
        f"special.{slot}",
        (text, tuple(tokenizers), options),
        lambda: {tokenizer.name: attempt(tokenizer) for tokenizer in tokenizers},
    )
    show_tokens(f"special_tokens_{slot}", clean(text), panels)
    return {name: done for name, done in panels.items() if isinstance(done, Tokenization)}
