"""`load`, for every kind of spec."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from explorer import limits
from explorer.backends.canary.markers import SPECIAL_PART
from explorer.core.origin import Origin
from explorer.core.saving import CONFIG, json_file
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import catalogue, formats, gathering, live
from explorer.loading.cache import cached
from explorer.loading.files import File, digest
from explorer.loading.formats.transformers import has_other_reading
from explorer.loading.options import Options
from explorer.loading.sources import hub, openai, zipped
from explorer.loading.spec import BuiltIn, Encoding, Named, parse
from explorer.support.arguments import as_list, as_path
from explorer.support.progress import DownloadProgress
from explorer.support.wording import unused_name


class LibraryTokenizer(Protocol):
    """An object of tokenizers, transformers, sentencepiece or tiktoken."""

    def decode(self, *arguments: Any, **options: Any) -> Any: ...


Part: TypeAlias = str | os.PathLike[str] | File
Spec: TypeAlias = (
    Part | Named | Tokenizer | LibraryTokenizer | Sequence[Part] | Mapping[str, "Spec"]
)
"""Anything that `load` takes."""
Specs: TypeAlias = Spec | Iterable[Spec]
"""Anything that `load_all` takes."""


def load(spec: Spec, *, progress: DownloadProgress | None = None, **options: Any) -> Tokenizer:
    """Load a tokenizer, or return the cached one if its files and options are the same.

    `spec` is a built-in name, a tiktoken encoding or model, a Hub id, a path or several, a
    mapping from language to SentencePiece model (an aggregate tokenizer), or an
    object from tokenizers, transformers, sentencepiece or tiktoken. `sp:`, `tiktoken:` or
    `transformers:` before a Hub id or path picks that engine. The options set what loose files
    leave open; `describe()` lists them.

    >>> load("bytes").encode("é", add_bos=True)
    [256, 195, 169]
    """
    if isinstance(spec, Tokenizer):
        if options:
            raise ExplorerError(f"{spec.name} is loaded already. Load its files with the options.")
        return spec
    if isinstance(spec, str):
        spec = parse(spec)
    if isinstance(spec, Named):
        return _load_named(spec, options, progress)
    if isinstance(spec, (os.PathLike, File)):
        spec = [spec]
    if isinstance(spec, (list, tuple)):
        return _load_parts(spec, options)
    if isinstance(spec, Mapping):
        return _load_aggregate(spec, options)
    return live.adopt(spec, options)


def load_all(specs: Specs) -> list[Tokenizer]:
    """Load a list of specs, a mapping from label to spec, or one spec. No two share a name."""
    if isinstance(specs, Mapping) and SPECIAL_PART not in specs:
        labels, listed = list(map(str, specs)), list(specs.values())
    else:
        single = isinstance(specs, (str, Mapping)) or hasattr(specs, "decode")
        several = isinstance(specs, Iterable) and not single
        labels, listed = [], as_list(specs, "tokenizers") if several else [specs]
    if not listed:
        raise ExplorerError("No tokenizers were given. Name at least one, such as 'bytes'.")
    limits.check(len(listed), limits.TOKENIZERS, "This selection", "tokenizers", "Remove some.")
    loaded = list(map(load, listed))
    distinct: dict[str, Tokenizer] = {}
    for tokenizer, label in zip(loaded, labels or [each.name for each in loaded], strict=True):
        name = unused_name(label, distinct)
        distinct[name] = tokenizer if name == tokenizer.name else tokenizer.renamed(name)
    return list(distinct.values())


def other_reading(tokenizer: Tokenizer) -> Tokenizer | None:
    """AutoTokenizer's reading of the same files, or `None` where it can only be the same."""
    if not has_other_reading(tokenizer):
        return None
    files = formats.transformers.files_for_other_reading(tokenizer)
    name = f"transformers:{tokenizer.name}"
    return _read(files, name, tokenizer.origin.source, {}, "transformers")


def _load_named(
    spec: Named, options: Mapping[str, Any], progress: DownloadProgress | None
) -> Tokenizer:
    name, target, engine = spec.text, spec.target, spec.engine
    everything = engine is not None

    def without_files(source: str, read: Callable[[Options], Tokenizer]) -> Tokenizer:
        return cached(name, source, options, lambda: read(Options(Origin(name, source), options)))

    match target:
        case BuiltIn("bytes"):
            return without_files("built in", formats.fileless.read_bytes)
        case BuiltIn("mock"):
            return without_files("built in", formats.fileless.read_mock)
        case Encoding(encoding):
            read = partial(openai.read_named, name=encoding, progress=progress)
            return without_files(f"OpenAI's {encoding}", read)
        case BuiltIn(demo):
            files = gathering.from_path(catalogue.BUILT_IN_FOLDER / demo, everything=everything)
            return _load_files(files, name, "built-in demo", options, engine)
        case Path():
            files = gathering.from_path(target, everything=everything)
            return _load_files(files, name, str(target), options, engine)

    snapshot = hub.fetch(target, everything=everything, progress=progress)
    source = f"{target.id}@{snapshot.commit}"  # A commit is a hash of the content.
    return cached(
        name, source, options, lambda: _read(snapshot.files(), name, source, options, engine)
    )


def _load_parts(parts: Sequence[Any], options: Mapping[str, Any]) -> Tokenizer:
    if not parts or not all(isinstance(part, (str, os.PathLike, File)) for part in parts):
        raise ExplorerError(
            "A list must hold the paths of one tokenizer's files, and at least one."
        )
    texts = [part for part in parts if isinstance(part, str)]
    if len(parts) > 1 and (absent := [n for n in texts if not os.path.lexists(as_path(n))]):
        raise ExplorerError(
            f"There is no file or folder {absent[0]}. One tokenizer is taken here, so a list "
            "holds the paths of its files."
        )
    files = gathering.from_uploads([file for part in parts for file in _files_of(part)])
    names = [part.name if isinstance(part, File) else os.fspath(part) for part in parts]
    kept = {file.name for file in files if not file.is_sidecar}
    main = next((name for name in names if Path(name).name in kept), names[0])
    read = _read if any(isinstance(part, File) for part in parts) else _load_files
    return read(files, main, ", ".join(names), options)


def _files_of(part: Part, *, everything: bool = False) -> list[File]:
    if isinstance(part, File):
        return [part]
    return gathering.from_path(as_path(part), everything=everything)


def _load_aggregate(parts: Mapping[Any, Any], options: Mapping[str, Any]) -> Tokenizer:
    """Turn SentencePiece models by language into the files that `save` would write."""

    def model(key: str, part: Any) -> File:
        if isinstance(part, (str, os.PathLike, File)):
            files = _files_of(part, everything=True)
        else:
            files = [File(name, data) for name, data in load(part).files().items()]
        models = list(filter(formats.sentencepiece.KIND.matches, files))
        if len(models) != 1:
            raise ExplorerError(
                f"The entry {key!r:.80} holds {len(models)} SentencePiece models. Give one .model "
                "file for each language, and for Canary one for spl_tokens."
            )
        return File(models[0].sha256, models[0].data)

    models = {str(key): model(key, part) for key, part in parts.items()}
    langs = {key: file.name for key, file in models.items()}
    config = json_file({"tokenizer_class": formats.aggregate.SAVED_CLASS, "langs": langs})
    family = "canary" if SPECIAL_PART in models else "aggregate"
    name = "-".join([family, *(key for key in models if key != SPECIAL_PART)])
    files = [*models.values(), File(CONFIG, config)]
    read = _load_files if all(isinstance(p, (str, os.PathLike)) for p in parts.values()) else _read
    return read(files, name, "models by language", options)


def _load_files(
    files: list[File], name: str, source: str, options: Mapping[str, Any], engine: str | None = None
) -> Tokenizer:
    content = (source, digest(files))
    return cached(name, content, options, lambda: _read(files, name, source, options, engine))


def _read(
    files: list[File], name: str, source: str, options: Mapping[str, Any], engine: str | None = None
) -> Tokenizer:
    """Past the cache, which uploads stay out of: their memory ends with their owner's."""
    if len(files) == 1 and zipped.is_zip(files[0]):
        files = zipped.members(files[0], everything=engine is not None)
    return formats.read(files, name, source, options, engine)
