"""`load`, for every kind of spec."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from explorer import limits
from explorer.core.origin import Origin
from explorer.core.saving import CONFIG, json_file
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import catalogue, formats, hub, live
from explorer.loading.cache import cached
from explorer.loading.config import read_config
from explorer.loading.files import PREFERRED, File, digest, read_file, read_path
from explorer.loading.options import Options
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

# Loose files say nothing of how text is prepared. For these families we know; others need
# transformers' class, or their ids would not be the model's.
_READ_EXACTLY = (
    *("bert", "distilbert", "electra", "gpt2", "roberta", "bart"),
    *("ctrl", "byte", "mock", "canary"),
)


def load(spec: Spec, *, progress: DownloadProgress | None = None, **options: Any) -> Tokenizer:
    """Load a tokenizer, or return the cached one if its files and options are the same.

    `spec` is a built-in name, a tiktoken encoding or model, a Hub id, a path or several, a
    mapping from language to SentencePiece model (an aggregate Canary tokenizer), or an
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
    if isinstance(specs, Mapping) and "spl_tokens" not in specs:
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


def _load_named(
    spec: Named, options: Mapping[str, Any], progress: DownloadProgress | None
) -> Tokenizer:
    name, target, engine = spec.text, spec.target, spec.engine
    everything = engine is not None

    def without_files(source: str, reader: str, *arguments: Any) -> Tokenizer:
        def build() -> Tokenizer:
            return formats.reader(reader)(Options(Origin(name, source), options), *arguments)

        return _once(name, source, options, build)

    match target:
        case BuiltIn("bytes" | "mock" as which):
            return without_files("built in", f"fileless.read_{which}")
        case Encoding(encoding):
            return without_files(f"OpenAI's {encoding}", "tiktoken.read_named", encoding, progress)
        case BuiltIn(demo):
            files = read_path(catalogue.BUILT_IN_FOLDER / demo, everything=everything)
            return _load_files(files, name, "built-in demo", options, engine)
        case Path():
            files = read_path(target, everything=everything)
            return _load_files(files, name, str(target), options, engine)

    snapshot = hub.fetch(target, everything=everything, progress=progress)
    source = f"{target.id}@{snapshot.commit}"

    def from_snapshot() -> Tokenizer:
        with explained(f"Could not read the cached files of {target.id}", "Try again."):
            files = [read_file(Path(path)) for path in snapshot.paths]
        chosen = engine or ("transformers" if _needs_transformers(files) else None)
        return _read(files, name, source, options, chosen)

    return _once(name, source, options, from_snapshot)  # A commit is a hash of the content.


def _load_parts(parts: Sequence[Any], options: Mapping[str, Any]) -> Tokenizer:
    if not parts or not all(isinstance(part, (str, os.PathLike, File)) for part in parts):
        raise ExplorerError(
            "A list must hold the paths of one tokenizer's files, and at least one."
        )
    files = [
        file
        for part in parts
        for file in ([part] if isinstance(part, File) else read_path(as_path(part)))
    ]
    names = [part.name if isinstance(part, File) else os.fspath(part) for part in parts]
    main = next((name for name in names if not File(Path(name).name, b"").is_sidecar), names[0])
    return _load_files(files, main, ", ".join(names), options)


def _load_aggregate(parts: Mapping[Any, Any], options: Mapping[str, Any]) -> Tokenizer:
    """Turn SentencePiece models by language into the files that `save` would write."""

    def model(key: str, part: Any) -> File:
        files = [part] if isinstance(part, File) else []
        if isinstance(part, (str, os.PathLike)):
            files = read_path(as_path(part), everything=True)
        elif not files:
            files = [File(name, data) for name, data in load(part).files().items()]
        models = [file for file in files if formats.kind_of(file) == "SentencePiece model"]
        if len(models) != 1:
            raise ExplorerError(
                f"The entry {key!r:.80} holds {len(models)} SentencePiece models. Give one .model "
                "file for spl_tokens and one for each language."
            )
        return File(models[0].sha256, models[0].data)

    models = {str(key): model(key, part) for key, part in parts.items()}
    langs = {key: file.name for key, file in models.items()}
    config = File(CONFIG, json_file({"tokenizer_class": formats.AGGREGATE, "langs": langs}))
    name = "canary-" + "-".join(key for key in models if key != "spl_tokens")
    return _load_files([*models.values(), config], name, "models by language", options)


def _load_files(
    files: list[File], name: str, source: str, options: Mapping[str, Any], engine: str | None = None
) -> Tokenizer:
    content = (source, digest(files))
    return _once(name, content, options, lambda: _read(files, name, source, options, engine))


def _once(
    name: str, content: Any, options: Mapping[str, Any], build: Callable[[], Tokenizer]
) -> Tokenizer:
    return cached((name, content, repr(sorted(options.items()))), build)


def _read(
    files: list[File], name: str, source: str, options: Mapping[str, Any], engine: str | None
) -> Tokenizer:
    if len(files) == 1 and files[0].data.startswith(b"PK\3\4"):
        from explorer.loading import zipped

        files = zipped.members(files[0], everything=engine is not None)
    if engine != "transformers":
        return formats.read(files, name, source, options, engine)
    from explorer.loading.readers.transformers import auto_tokenizer

    return live.adopt(auto_tokenizer(files, name), options, name, f"{source}, read by transformers")


def _needs_transformers(files: list[File]) -> bool:
    if any(file.name == PREFERRED or file.name.endswith(".nemo") for file in files):
        return False
    config = read_config(files)
    family = str(config.get("tokenizer_class") or config.get("model_type") or "").lower()
    return family.removesuffix("fast").removesuffix("tokenizer") not in ("", *_READ_EXACTLY)
