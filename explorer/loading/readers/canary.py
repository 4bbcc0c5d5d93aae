"""Aggregate Canary tokenizers, and whatever tokenizer a `.nemo` archive holds."""

import io
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from explorer.backends.canary import markers
from explorer.backends.canary.aggregate import REGIONAL, AggregateCanary
from explorer.backends.sentencepiece.adapter import SentencePieceTokenizer
from explorer.backends.sentencepiece.processor import Processor
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import archive, formats
from explorer.loading.config import extra_names
from explorer.loading.files import File
from explorer.loading.options import Options

_KEY = re.compile(r"[\w-]{1,40}", re.ASCII)


def read_saved(options: Options, files: list[File]) -> Tokenizer:
    """SentencePiece models, with a configuration whose `langs` says which is which."""
    named, langs = {file.name: file for file in files}, options.config["langs"]
    if missing := [str(name) for name in langs.values() if name not in named]:
        raise ExplorerError(f"{options.name} lacks {', '.join(missing)}. Give all of its files.")
    return _aggregate(options, {key: named[name] for key, name in langs.items()})


def read_archive(options: Options, file: File) -> Tokenizer:
    import yaml

    members = archive.members(io.BytesIO(file.data), file.name, in_memory=True)
    with explained(f"The {archive.CONFIG} of {file.name} is not YAML", "Download it again."):
        # This loader builds only strings, lists and mappings, and so keeps Norwegian's key `no`.
        config = yaml.load(members[archive.CONFIG], yaml.BaseLoader)
    section = _section(config, "tokenizer")

    def member(keys: Mapping[str, Any], key: str) -> File:
        name = PurePosixPath(str(keys.get(key, "")).removeprefix("nemo:")).name
        if name not in members:
            raise ExplorerError(
                f"{file.name} lacks the tokenizer file that its {key} names ({name or 'none'}). "
                "Download it again, or give the tokenizer's own files."
            )
        return File(name, members[name])

    options.state(_model_facts(config))
    match str(section.get("type", "")).lower():
        case "agg":
            langs = _section(section, "langs")
            parts = {key: member(_section(langs, key), "model_path") for key in langs}
            return _aggregate(options, parts)
        case "bpe" if _section(section, "custom_tokenizer"):
            return formats.reader("sentencepiece.read_model")(
                options, member(section, "model_path")
            )
        case "bpe":
            return SentencePieceTokenizer(options.origin(), member(section, "model_path").data)
        case "wpe":
            vocabulary = member(section, "vocab_path")
            return formats.reader("huggingface.read_wordpiece")(options, vocabulary)
    raise ExplorerError(
        f"{file.name} has no tokenizer of the type agg, bpe or wpe. Give a model that has one."
    )


def _aggregate(options: Options, files: Mapping[str, File]) -> Tokenizer:
    languages = [key for key in files if key != markers.SPECIAL_PART]
    if not languages or markers.SPECIAL_PART not in files:
        raise ExplorerError(
            f"An aggregate Canary tokenizer needs {markers.SPECIAL_PART} and at least one language; "
            f"this one has {', '.join(files) or 'nothing'}. Give a SentencePiece model for each."
        )
    parts = {}
    for key, file in files.items():
        if not _KEY.fullmatch(key) or key == "added":
            raise ExplorerError(f"{key!r:.80} cannot name a language. Use a code such as en-US.")
        with explained(f"The file for {key} is not a SentencePiece model", "Give its .model file."):
            parts[key] = Processor(file.data)
    pieces = parts[markers.SPECIAL_PART].pieces()
    if lacking := [name for name in (markers.BOS, markers.EOS, markers.PAD) if name not in pieces]:
        raise ExplorerError(
            f"The model for {markers.SPECIAL_PART} lacks {', '.join(lacking)}. "
            "Give Canary's special tokenizer under that key."
        )
    aliases = {code: key for code, key in REGIONAL.items() if key in files and code not in files}
    stated = options.config.get("lang")
    lang = options.take("lang", languages[0], stated=stated, choices=languages, aliases=aliases)
    return AggregateCanary(options.origin(), parts, lang, extra_names(options.config))


def _model_facts(config: Mapping[str, Any]) -> dict[str, Any]:
    facts = {"prompt_format": config.get("prompt_format")} if isinstance(config, dict) else {}
    try:
        stride = float(_section(config, "preprocessor")["window_stride"])
        factor = float(_section(config, "encoder")["subsampling_factor"])
    except (KeyError, TypeError, ValueError):
        return facts
    return facts | {"frame_seconds": round(stride * factor, 9)}


def _section(config: Any, key: str) -> dict[str, Any]:
    found = config.get(key) if isinstance(config, dict) else None
    return found if isinstance(found, dict) else {}
