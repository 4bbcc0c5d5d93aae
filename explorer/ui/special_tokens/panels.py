"""One text in every tokenizer, where one tokenizer's failure spares the others."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from explorer.analysis.comparison import check_length
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.support.text import clean
from explorer.ui.session import Value, last_result
from explorer.ui.token_view import show_tokens
from explorer.views.tokens.view import Panels

OPEN_TAB = Value("special_tokens.tab", "")

Cut = Callable[[Tokenizer], Tokenization]


def show_each(
    slot: str,
    text: str,
    tokenizers: Sequence[Tokenizer],
    cuts: Cut | Mapping[str, Cut],
    options: Hashable = None,
) -> dict[str, Tokenization]:
    """Gives the tokenizations that succeeded. `options` is all else that they depend on.

    Two `cuts`, by name, put each tokenizer's two panels side by side.
    """
    check_length(len(text))
    ways = {"": cuts} if callable(cuts) else {f" · {name}": cut for name, cut in cuts.items()}
    wanted = {t.name + suffix: (t, cut) for t in tokenizers for suffix, cut in ways.items()}

    def attempt(tokenizer: Tokenizer, cut: Cut) -> Tokenization | Exception:
        try:
            return cut(tokenizer)
        except ExplorerError as error:
            return error

    panels: Panels = last_result(
        f"special.{slot}",
        (text, tuple(tokenizers), options),
        lambda: {title: attempt(*each) for title, each in wanted.items()},
    )
    owners = {title: tokenizer.name for title, (tokenizer, _) in wanted.items()}
    show_tokens(f"special_tokens_{slot}", clean(text), panels, owners=owners)
    return {title: done for title, done in panels.items() if isinstance(done, Tokenization)}
