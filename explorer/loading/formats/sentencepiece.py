"""SentencePiece's `.model` files."""

import re

from explorer.backends.canary import markers
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import added_names, declared_tokens, is_ours
from explorer.loading.files import CUT_OFF, File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.options import Options

# It opens with its first piece: field 1, a length, and field 1 again.
_OPENING = re.compile(rb"\n[\x02-\x7f]\n[\x01-\x7f].{1,127}?\x15", re.S)


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.canary.unified import UnifiedModel

    if all(name.encode() in file.data for name in markers.TELLTALE):
        canary = UnifiedModel(options.origin(), file.data, _special_names(options))
        # An aggregate's special model has the markers too, with only `<unk>` and `▁` beside them.
        has_text = canary.n_words > len(canary.marker_ids) + 2
        if has_text and canary.marker_ids.keys() >= markers.TELLTALE:
            return canary
    return read_plain(options, file)


def read_plain(options: Options, file: File) -> Tokenizer:
    from explorer.backends.sentencepiece.adapter import SentencePieceTokenizer
    from explorer.backends.sentencepiece.processor import Processor

    with explained(f"{file.name} is not a whole SentencePiece model", CUT_OFF):
        tokenizer = SentencePieceTokenizer(options.origin(), file.data, _special_names(options))
    new = [t for t in declared_tokens(options.config) if t.id >= tokenizer.n_words]
    if not new or options.engine:
        return tokenizer
    # No class is named, so they join the model as SentencePiece's own kind of added token.
    if [token.id for token in new] != list(range(tokenizer.n_words, new[-1].id + 1)):
        raise ExplorerError(
            f"The added tokens of {options.name} do not continue the ids of {file.name}. Add the "
            "tokenizer_config.json that names its class, or put sp: before it for the model alone."
        )
    data = Processor(file.data).with_whole(token.piece for token in new)
    return SentencePieceTokenizer(options.origin(), data, [t.piece for t in new if t.special])


def _special_names(options: Options) -> list[str]:
    names = added_names(options.config) if is_ours(options.config) else {}
    return [name for name, special in names.items() if special]


KIND = Kind(
    "SentencePiece model",
    r".*\.(model|spm)(\.v\w+)?",
    lambda file: _OPENING.match(file.head) is not None,
)
FORMAT = Format((KIND,), read, is_loose=True, engine="sp")
