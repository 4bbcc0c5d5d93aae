"""See what tokenizers really do, several at once.

>>> import explorer
>>> explorer.load("bytes").encode("Hi")
[72, 105]
"""

from typing import TYPE_CHECKING

from explorer.lazy import lazily

if TYPE_CHECKING:
    from explorer.analysis.auditing import audit as audit
    from explorer.analysis.comparison import Comparison as Comparison
    from explorer.analysis.comparison import compare as compare
    from explorer.analysis.diffing import diff as diff
    from explorer.analysis.overlapping import overlap as overlap
    from explorer.corpus import measure as measure
    from explorer.errors import ExplorerError as ExplorerError
    from explorer.loading import build_tokenizer as build_tokenizer
    from explorer.loading import load as load
    from explorer.prompts.canary.dialog import encode_dialog as encode_dialog
    from explorer.prompts.canary.manifest import encode_manifest_row as encode_manifest_row
    from explorer.prompts.canary.manifest_check import check_manifest as check_manifest
    from explorer.prompts.canary.transcript import decode_output as decode_output
    from explorer.prompts.chat import encode_chat as encode_chat
    from explorer.tokenization import Tokenization as Tokenization
    from explorer.tokenizer import Tokenizer as Tokenizer
    from explorer.training import train as train
    from explorer.vocabulary import Vocabulary as Vocabulary

_HOMES = {
    "Comparison": "analysis.comparison",
    "ExplorerError": "errors",
    "Tokenization": "tokenization",
    "Tokenizer": "tokenizer",
    "Vocabulary": "vocabulary",
    "audit": "analysis.auditing",
    "build_tokenizer": "loading",
    "check_manifest": "prompts.canary.manifest_check",
    "compare": "analysis.comparison",
    "decode_output": "prompts.canary.transcript",
    "diff": "analysis.diffing",
    "encode_chat": "prompts.chat",
    "encode_dialog": "prompts.canary.dialog",
    "encode_manifest_row": "prompts.canary.manifest",
    "load": "loading",
    "measure": "corpus",
    "overlap": "analysis.overlapping",
    "train": "training",
}
__all__ = list(_HOMES)
__getattr__ = lazily(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
