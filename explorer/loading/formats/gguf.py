"""GGUF files, of which only the header is read. Ollama's blobs are such files with no extension."""

import io
import re
from typing import IO

from explorer.backends.llama_cpp import header
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.options import Options

_TEMPLATE = "tokenizer.chat_template"
_WITHOUT_TOKENIZER = re.compile(r".*(mmproj|imatrix[^-]*$|-(?!00001)\d{5}-of-\d{5}).*", re.I)
_QUANTIZATION = re.compile(
    r"[-_.](UD|i1|[IT]?Q\d\w*|(BF|FP?)(16|32)|(MX|NV)FP4\w*|\d{5}-of-\d{5})(?=[-_.])", re.I
)


def extract(stream: IO[bytes], name: str, is_remote: bool) -> bytes:
    return header.extract(stream, name)


def one_for_each_model(names: list[str]) -> list[str]:
    """A model's quantizations share its tokenizer, and only the first shard holds it.

    >>> one_for_each_model(["a-Q4_K_M.gguf", "a-f16-00001-of-00002.gguf", "mmproj-a.gguf"])
    ['a-Q4_K_M.gguf']
    """
    by_model: dict[str, str] = {}
    for name in [name for name in names if not _WITHOUT_TOKENIZER.fullmatch(name)] or names[:1]:
        by_model.setdefault(_QUANTIZATION.sub("", name).lower(), name)
    return list(by_model.values())


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.llama_cpp.adapter import LlamaCppTokenizer

    fields = header.read(io.BytesIO(file.data), file.name)
    if "tokenizer.ggml.tokens" not in fields:
        if fields.get("split.no"):
            what, remedy = "a later shard of a model", "Give the first shard."
        else:
            use = fields.get("general.type") or fields.get("general.architecture") or "other"
            what, remedy = f"a GGUF file of the kind {use!r:.40}", "Give the language model's."
        raise ExplorerError(f"{file.name} is {what}, with no tokenizer. {remedy}")
    templates = [
        {"name": key.removeprefix(_TEMPLATE)[1:] or "default", "template": value}
        for key, value in fields.items()
        if key.startswith(_TEMPLATE) and isinstance(value, str)
    ]
    if templates:
        is_lone = len(templates) == 1 and _TEMPLATE in fields
        options.state({"chat_template": fields[_TEMPLATE] if is_lone else templates})
    if not file.name.lower().endswith(".gguf") and isinstance(fields.get("general.name"), str):
        options.label(fields["general.name"].encode(errors="replace").decode()[:100] or file.name)
    if file.name not in options.name:
        options.note(file.name)
    return LlamaCppTokenizer(options.origin(), fields)


def matches(file: File) -> bool:
    return file.head.startswith(header.MAGIC) and b"\0" in file.head[:24]


FORMAT = Format((Kind("GGUF file", r".*\.gguf", matches, extract, one_for_each_model),), read)
