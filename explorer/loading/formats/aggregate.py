"""NeMo's aggregates: a SentencePiece model for each language, and in Canary's one for markers."""

from collections.abc import Callable, Mapping

from explorer.backends.canary import markers
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import added_names
from explorer.loading.files import File
from explorer.loading.options import Options


def read_saved(options: Options) -> Tokenizer:
    """The configuration's `langs` says which file is which."""
    named, langs = {file.name: file for file in options.files}, options.config.get("langs")
    if not isinstance(langs, dict):
        raise ExplorerError(f"The configuration of {options.name} lacks langs. Save it again.")
    if missing := [str(name) for name in langs.values() if name not in named]:
        raise ExplorerError(f"{options.name} lacks {', '.join(missing)}. Give all of its files.")
    return build(options, {key: named[name] for key, name in langs.items()})


def build(options: Options, files: Mapping[str, File]) -> Tokenizer:
    from explorer.backends.canary.aggregate import AggregateCanary
    from explorer.backends.sentencepiece.aggregate import KEY, REGIONAL, AggregateTokenizer
    from explorer.backends.sentencepiece.processor import Processor

    languages = [key for key in files if key != markers.SPECIAL_PART]
    if not languages:
        raise ExplorerError(
            f"An aggregate tokenizer needs at least one language; this one has "
            f"{', '.join(files) or 'nothing'}. Give a SentencePiece model for each."
        )
    parts = {}
    for key, file in files.items():
        if not KEY.fullmatch(key):
            raise ExplorerError(f"{key!r:.80} cannot name a language. Use a code such as en-US.")
        with explained(f"The file for {key} is not a SentencePiece model", "Give its .model file."):
            parts[key] = Processor(file.data)
    aliases = {code: key for code, key in REGIONAL.items() if key in files and code not in files}
    stated = options.config.get("lang")
    lang = options.take(
        "lang", languages[0], stated=stated, choices=languages, meaning=lambda c: aliases.get(c, c)
    )
    added = added_names(options.config)
    if not (special := parts.get(markers.SPECIAL_PART)):
        return AggregateTokenizer(options.origin(), parts, lang, added)
    needed = (markers.BOS, markers.EOS, markers.PAD)
    if lacking := [name for name in needed if special.find_id(name) is None]:
        raise ExplorerError(
            f"The model for {markers.SPECIAL_PART} lacks {', '.join(lacking)}. "
            "Give Canary's special tokenizer under that key."
        )
    return AggregateCanary(options.origin(), parts, lang, added)


SAVED_CLASS = "AggregateTokenizer"
READERS: dict[str, Callable[[Options], Tokenizer]] = dict.fromkeys(
    (SAVED_CLASS, "CanaryTokenizer"), read_saved
)
