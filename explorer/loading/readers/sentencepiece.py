"""SentencePiece's `.model` files."""

from explorer.backends.canary import markers
from explorer.backends.sentencepiece.adapter import SentencePieceTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.loading.files import File
from explorer.loading.options import Options


def read_model(options: Options, file: File) -> Tokenizer:
    if all(name.encode() in file.data for name in markers.TELLTALE):
        from explorer.backends.canary.unified import UnifiedModel

        canary = UnifiedModel(options.origin(), file.data)
        # An aggregate's special model has the markers too, with only `<unk>` and `▁` beside them.
        has_text = canary.n_words > len(canary.marker_ids) + 2
        if has_text and canary.marker_ids.keys() >= markers.TELLTALE:
            return canary
    return SentencePieceTokenizer(options.origin(), file.data)
