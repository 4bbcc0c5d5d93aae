"""transformers' tokenizers that are written in Python, such as ByT5's and Marian's."""

import copy
import os
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from explorer.backends.common.added_tokens import Matcher
from explorer.backends.common.search import place_by_search
from explorer.core.frames import Frame
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import AddedToken, Spelling

_SEARCH_REACH = 24
# transformers reads only folders. Where there is one in memory, uploads stay off the disk.
_SCRATCH = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None

os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # It misses PyTorch.


def has_class(name: str) -> bool:
    from transformers.models.auto.tokenization_auto import tokenizer_class_from_name

    return any(map(tokenizer_class_from_name, (name, name.removesuffix("Fast"))))


def open_files(files: Mapping[str, bytes]) -> Any:
    from transformers import AutoTokenizer

    with tempfile.TemporaryDirectory(dir=_SCRATCH) as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Recommended: pip install")
        for name, data in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        return AutoTokenizer.from_pretrained(folder, trust_remote_code=False, local_files_only=True)


def copied(library: Any) -> Any:
    """A plain copy of some classes, such as Marian's, reopens files that may be gone."""
    return open_files(_saved(library)) if _is_standard(library) else copy.deepcopy(library)


def _is_standard(library: Any) -> bool:
    return type(library).__module__.startswith("transformers.models.")


def _saved(library: Any) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(dir=_SCRATCH) as folder:
        library.save_pretrained(folder)
        paths = filter(Path.is_file, Path(folder).rglob("*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


class PythonTokenizer(Tokenizer):
    """These give no offsets, so each token's text is looked for."""

    def __init__(self, origin: Origin, library: Any) -> None:
        super().__init__(origin)
        self._library = library
        self.unk_id = library.unk_token_id
        named = set(library.all_special_tokens)  # Some classes leave these unflagged.
        self.added_tokens = [
            AddedToken(
                i,
                t.content,
                t.special or t.content in named,
                t.lstrip,
                t.rstrip,
                t.single_word,
                t.normalized,
            )
            for i, t in sorted(library.added_tokens_decoder.items())
        ]
        self._matcher = Matcher(self.added_tokens)
        # A CTC tokenizer expects a model's output, and would make one letter of two alike.
        is_ctc = hasattr(library, "word_delimiter_token")
        self._as_written = {"group_tokens": False} if is_ctc else {}
        self._stored_frames = (self._frame_around([-1]), self._frame_around([-1], [-2]))

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return state | {"_library": _saved(self._library)} if _is_standard(self._library) else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(self._library, dict):
            self._library = open_files(self._library)

    def _frame_around(self, *bodies: list[int]) -> Frame:
        ids = self._library.build_inputs_with_special_tokens(*bodies)
        return tuple("A" if i == -1 else "B" if i == -2 else i for i in ids)

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        if parse_special:
            return self._library.convert_tokens_to_ids(
                self._library.tokenize(text, split_special_tokens=False)
            )
        # The library would spell out the ordinary added tokens too.
        return self._matcher.encode(text, False, self._spell_out)

    def _spell_out(self, text: str) -> list[int]:
        pieces = self._library.tokenize(text, split_special_tokens=True)
        return self._library.convert_tokens_to_ids(pieces)

    def _place(self, text: str, parse_special: bool) -> Placement:
        ids = self._encode(text, parse_special)
        chunks = [token.bytes.lstrip(b" ") or token.bytes for token in self.vocabulary.lookup(ids)]
        return place_by_search(ids, chunks, text, _SEARCH_REACH)

    def _decode(self, ids: list[int]) -> str:
        return self._library.decode(ids, clean_up_tokenization_spaces=False, **self._as_written)

    def _list_ids(self) -> Sequence[int]:
        return sorted(set(self._library.get_vocab().values()))

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces = self._library.convert_ids_to_tokens(list(ids))
        return pieces, list(map(self._bytes_of, pieces))

    def _bytes_of(self, piece: str) -> bytes:
        # Between two letters, a piece shows the space that it stands for and loses its marks.
        joined = self._library.convert_tokens_to_string(["a", piece, "a"], **self._as_written)
        text = (joined["text"] if self._as_written else joined)[1:-1]
        if not text and len(piece) == 1 and ord(piece) < 256:
            return bytes([ord(piece)])
        return (text.rstrip(" ") or text).encode()

    def _pipeline(self) -> Pipeline:
        return {
            "library": "transformers",
            "algorithm": type(self._library).__name__,
            "normalizer": None,
            "pre_tokenizer": None,
            "byte_fallback": False,
            "switched_off": {},
        }

    def files(self) -> dict[str, bytes]:
        return {**self._files()[0], **self.origin.attachments}

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        return _saved(self._library), {}

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        library = copied(self._library)
        for name, special in names.items():
            library.add_tokens([name], special_tokens=special)
        return PythonTokenizer(origin, library)
