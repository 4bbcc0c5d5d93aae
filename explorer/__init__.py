"""See what tokenizers really do, several at once.

>>> import explorer
>>> explorer.load("bytes").encode("Hi")
[72, 105]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.analysis.comparison import Comparison as Comparison
    from explorer.analysis.comparison import compare as compare
    from explorer.errors import ExplorerError as ExplorerError
    from explorer.loading import build_tokenizer as build_tokenizer
    from explorer.loading import load as load
    from explorer.tokenization import Tokenization as Tokenization
    from explorer.tokenizer import Tokenizer as Tokenizer
    from explorer.vocabulary import Vocabulary as Vocabulary

# Each name is imported on first use, so a program pays only for what it calls.
_HOMES = {
    "Comparison": "analysis.comparison",
    "ExplorerError": "errors",
    "Tokenization": "tokenization",
    "Tokenizer": "tokenizer",
    "Vocabulary": "vocabulary",
    "build_tokenizer": "loading",
    "compare": "analysis.comparison",
    "load": "loading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
