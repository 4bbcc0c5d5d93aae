"""The interface that every tokenizer family has."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from numbers import Integral
from typing import Any, Self

from explorer import limits
from explorer.core import offsets
from explorer.core.byte_symbols import from_symbols
from explorer.core.display import Drawable
from explorer.core.frames import BARE, Frame, fill, with_ends
from explorer.core.model import Model, StageSettings
from explorer.core.origin import INHERITED, SAVED_WITH, Description, Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.roles import find_roles
from explorer.core.saving import CONFIG, json_file, write_folder
from explorer.core.tokenization import Tokenization, assemble
from explorer.core.trace import Stages, Trace, Word
from explorer.core.vocabulary import AddedToken, Spelling, Vocabulary
from explorer.errors import ExplorerError, explained
from explorer.support.arguments import as_list, as_path
from explorer.support.rows import Rows
from explorer.support.text import clean, has_lone_surrogate

_BRACKETED = re.compile(r"<.+>|\[.+\]", re.S)


class Tokenizer(Drawable, ABC):
    """A loaded tokenizer. It never changes, so threads can share it.

    An adapter fills in the underscored methods at the end. Frames, truncation, checks of input
    and errors are handled here, once.
    """

    unk_id: int | None = None
    added_tokens: Sequence[AddedToken] = ()
    byte_level = False
    """The model works on bytes, so a token can hold part of a character."""
    may_split_characters = True
    """False where every entry is known to be whole characters."""
    can_change_model = False
    """It has `with_model` and `count_words`."""
    loses_nothing = False
    """It is known to give no unknown token and to drop no character, whatever the text."""
    has_control_codes = False
    """Its models take an ordinary first word as an instruction, as CTRL's do."""
    _ends_word: Callable[[str], bool] | None = None

    def __init__(self, origin: Origin) -> None:
        self.origin = origin

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}: {self._pipeline()['algorithm']}, {self.n_words:,} ids>"

    def __getstate__(self) -> dict[str, Any]:
        """What is worked out on demand stays out of a pickle."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def encode(
        self,
        text: str,
        add_bos: bool = False,
        add_eos: bool = False,
        *,
        add_special_tokens: bool = False,
        parse_special: bool = True,
        pair: str | None = None,
        max_length: int | None = None,
    ) -> list[int]:
        """The text's ids.

        `add_special_tokens` adds the tokenizer's own frame, which replaces BOS or EOS on its
        side. With `parse_special` off, the names of special tokens are cut like other text.
        `max_length` removes tokens from the end of the text and keeps the frame.
        """
        texts = [clean(text)] if pair is None else [clean(text), clean(pair)]
        frame = self._frame(pair is not None, add_bos, add_eos, add_special_tokens)
        with self._encoding():
            bodies = [self._encode(text, parse_special) for text in texts]
        return fill(frame, bodies, max_length)

    def encode_batch(
        self,
        texts: Iterable[str],
        add_bos: bool = False,
        add_eos: bool = False,
        *,
        add_special_tokens: bool = False,
        parse_special: bool = True,
        max_length: int | None = None,
    ) -> list[list[int]]:
        """`encode` for many texts, in parallel where the library can."""
        cleaned = list(map(clean, as_list(texts, "texts")))
        frame = self._frame(False, add_bos, add_eos, add_special_tokens)
        with self._encoding():
            bodies = self._encode_batch(cleaned, parse_special)
        if len(frame) == 1 and max_length is None:
            return bodies
        return [fill(frame, [body], max_length) for body in bodies]

    def encode_rows(self, texts: list[str]) -> Rows:
        """`encode_batch` as flat arrays, with special names as text. No text has a surrogate."""
        with self._encoding():
            return self._encode_rows(texts)

    def tokenize(
        self,
        text: str,
        add_bos: bool = False,
        add_eos: bool = False,
        *,
        add_special_tokens: bool = False,
        parse_special: bool = True,
        pair: str | None = None,
        max_length: int | None = None,
    ) -> Tokenization:
        """`encode`, with each token's kind and place in the text."""
        given = [text] if pair is None else [text, pair]
        texts = list(map(clean, given))
        frame = self._frame(pair is not None, add_bos, add_eos, add_special_tokens)
        with self._encoding():
            bodies = [self._place(text, parse_special) for text in texts]
        warnings = (
            ["Lone surrogates were replaced with U+FFFD."]
            if any(map(has_lone_surrogate, given))
            else []
        )
        if not parse_special:
            found = set().union(*(body.ids for body in bodies)).difference(self._unknown_ids())
            if kept := [name for name, i in self.special_tokens.items() if i in found]:
                warnings.append(f"Read as text, these are still special: {' '.join(kept)}")
        return assemble(self.vocabulary, frame, texts, bodies, max_length, tuple(warnings))

    def normalize(self, text: str) -> str:
        """The text as the tokenizer's normaliser leaves it."""
        with self._encoding():
            return self._normalized(clean(text))

    def spell_out(self, text: str) -> list[int]:
        """The text's ids when no added token is matched, special or not."""
        with self._encoding():
            return self._spell_out(clean(text))

    def trace(self, text: str, *, parse_special: bool = True) -> Trace:
        """Why the text is cut as it is: its normalised form, pre-tokens, and the model's steps."""
        text = clean(text)
        limits.check(
            len(text), limits.TRACE_CHARACTERS, "The text", "characters", "Trace a part of it."
        )
        with self._encoding():
            real_ids = self._encode(text, parse_special)
            normalized, words = self._trace(text, parse_special)
        return Trace(text, normalized, words, self.vocabulary, real_ids)

    def decode(self, ids: Iterable[int]) -> str:
        """The text of some ids, with special tokens kept as the family's own library keeps them."""
        checked = self.check_ids(ids)
        with explained(f"{self.name} could not decode these ids", "Check its files."):
            return self._decode(checked)

    def get_token_offsets(
        self, text: str, tokens: Iterable[int] | None = None
    ) -> tuple[list[str], list[int]]:
        """Each id's substring and start in code points, as lingua gives them.

        `tokens` may be the text's ids with BOS, EOS or the frame, or any ids that spell the text.
        """
        if tokens is None:
            cut = self.tokenize(text)
        else:
            cut = offsets.locate(self, clean(text), self.check_ids(tokens))
        return cut.substrings, cut.starts.tolist()

    def check_ids(self, ids: Iterable[int]) -> list[int]:
        """The ids as a list, after refusing any that is not in the vocabulary."""
        listed = as_list(ids, "ids")
        if not set(map(type, listed)) <= {int}:
            for token_id in listed:
                if not isinstance(token_id, Integral):
                    raise ExplorerError(
                        f"{token_id!r:.60} is not an id. Give whole numbers, one sequence at a time."
                    )
            listed = list(map(int, listed))
        for token_id in filterfalse(self._valid_ids().__contains__, listed):
            raise ExplorerError(
                f"{self.name} has no token with id {token_id!r}; its highest id is "
                f"{self.n_words - 1}. Check that the ids come from this tokenizer."
            )
        return list(listed)

    def languages_of(self, ids: Iterable[int]) -> list[str] | None:
        """The part that each id belongs to, where every language has a vocabulary of its own."""
        return None

    @property
    def by_language(self) -> dict[str, Tokenizer]:
        """This tokenizer as it cuts each such language. Empty where one vocabulary serves all."""
        return {}

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def n_words(self) -> int:
        """The highest id + 1. `len(vocabulary)` counts the entries."""
        return self.vocabulary.ids[-1] + 1

    @property
    def special_tokens(self) -> dict[str, int]:
        return {token.piece: token.id for token in self.added_tokens if token.special}

    @property
    def roles(self) -> dict[str, int | None]:
        """The ids that serve as `bos`, `eos`, `pad`, `mask`, `cls`, `sep` and `unk`."""
        return {**self._roles, "unk": self.unk_id}

    @property
    def bos_id(self) -> int | None:
        return self._roles["bos"]

    @property
    def eos_id(self) -> int | None:
        return self._roles["eos"]

    @property
    def pad_id(self) -> int | None:
        return self._roles["pad"]

    @cached_property
    def frames(self) -> tuple[Frame, Frame]:
        """What `add_special_tokens` puts around one text, and around a pair."""
        if self._stored_frames != BARE:
            return self._stored_frames
        config = self.origin.config
        bos = (self.bos_id,) if config.get("add_bos_token") and self.bos_id is not None else ()
        eos = (self.eos_id,) if config.get("add_eos_token") and self.eos_id is not None else ()
        return (*bos, "A", *eos), (*bos, "A", *eos, *bos, "B", *eos)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        # Reading from a twin avoids a reference cycle, which would keep a dropped tokenizer's memory.
        twin = self.renamed(self.name)
        return Vocabulary(
            self.name,
            twin._list_ids,
            twin._spell,
            added=self.added_tokens,
            unknown_ids=self._unknown_ids(),
            ends_word=twin._ends_word,
            base_size=self._base_size,
        )

    def describe(self) -> Description:
        """The pipeline, the source, and what was assumed or switched off."""
        settings, frame = self.origin.settings, self.frames[0]
        parts = (self._piece(part) if isinstance(part, int) else "$" + part for part in frame)
        return {
            "name": self.name,
            "source": self.origin.source,
            "sha256": self.origin.sha256,
            **self._pipeline(),
            "frame": " ".join(parts) if len(frame) > 1 else None,
            "options": {setting.name: setting.value for setting in settings},
            "assumed": {setting.name: setting.value for setting in settings if setting.assumed},
            "training": self.origin.config.get("training"),
        }

    @cached_property
    def model(self) -> Model | None:
        """Its entries, and their merges or scores. `None` where no such model can be read."""
        return None

    def stage_settings(self) -> StageSettings:
        """What `describe` puts in words, in full, and the decoder too."""
        return {"normalizer": [], "pre_tokenizer": [], "decoder": []}

    def with_added_tokens(self, names: Iterable[str], *, special: bool | None = None) -> Tokenizer:
        """A copy in which each of these names is one token.

        Unless `special` says otherwise, a name in brackets is special and any other is ordinary.
        """
        listed = [names] if isinstance(names, str) else as_list(names, "names")
        if not all(map(clean, listed)):
            raise ExplorerError("A token's name cannot be empty. Remove the empty name.")
        present = {token.piece for token in self.added_tokens}
        new = {
            name: bool(_BRACKETED.fullmatch(name) if special is None else special)
            for name in map(clean, listed)
            if name not in present
        }
        origin = replace(
            self.origin, name=f"{self.name} + {len(new)} added", sha256="", attachments={}
        )
        with explained(f"Could not add these tokens to {self.name}", "Try other names."):
            return self._with_names(new, origin)

    def with_model(self, model: Model, new_ids: Mapping[int, int] | None = None) -> Tokenizer:
        """A copy around other entries, merges or scores. If ids move, `new_ids` has the new one
        for each old id that stays, and the added tokens and the frame follow it."""
        moved = {i: i for i in self.vocabulary.ids} if new_ids is None else new_ids
        added = [replace(token, id=moved[token.id]) for token in self.added_tokens]
        config = {**self.origin.config, **SAVED_WITH, **self._role_names()}
        origin = replace(self.origin, sha256="", config=config, attachments={})
        with explained(f"{self.name} cannot take this model", "Check its entries and merges."):
            return self._with_model(model, added, moved, origin)

    def count_words(self, texts: Iterable[str]) -> dict[str, int]:
        """How often each pre-token occurs, written as the model writes its pieces."""
        parts = list(map(clean, texts))
        if names := [re.escape(token.piece) for token in self.added_tokens if not token.special]:
            between = re.compile("|".join(sorted(names, key=len, reverse=True))).split
            parts = [part for text in parts for part in between(text) if part]
        with self._encoding():
            return self._count_words(parts)

    def token_id(self, piece: str) -> int | None:
        """The id of the entry that `vocabulary.pieces` writes this way, if there is one."""
        found = self._find_id(piece)
        return self._ids_by_piece.get(piece) if found is None else found

    def with_attachment(self, name: str, data: bytes) -> Self:
        twin = self.renamed(self.name)
        twin.origin = replace(twin.origin, attachments={**self.origin.attachments, name: data})
        return twin

    def renamed(self, name: str) -> Self:
        """The same tokenizer under another name. The two share their memory."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), origin=replace(self.origin, name=name))
        vars(twin).pop("vocabulary", None)
        return twin

    def files(self) -> dict[str, bytes]:
        """What `save` writes, by file name."""
        config = {key: self.origin.config[key] for key in INHERITED if key in self.origin.config}
        files, stated = self._files()
        whole = json_file(SAVED_WITH | config | self._role_names() | stated)
        return {**files, **self.origin.attachments, CONFIG: whole}

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write standard files, from which `load` has to assume nothing."""
        write_folder(as_path(folder), self.files(), overwrite)

    def _frame(self, paired: bool, add_bos: bool, add_eos: bool, own: bool) -> Frame:
        if isinstance(add_bos, str):  # transformers takes a second text in this place.
            raise ExplorerError("add_bos must be True or False. Give a second text as pair=.")
        frame = (self.frames if own else BARE)[paired]
        return with_ends(frame, self.bos_id if add_bos else None, self.eos_id if add_eos else None)

    def _role_names(self) -> dict[str, str | None]:
        return {
            f"{role}_token": None if token_id is None else self._piece(token_id)
            for role, token_id in self.roles.items()
        }

    @cached_property
    def _ids_by_piece(self) -> dict[str, int]:
        return dict(zip(self.vocabulary.pieces, self.vocabulary.ids, strict=True))

    def _piece(self, token_id: int) -> str:
        return self.vocabulary.lookup([token_id])[0].piece

    def _refuse_look_alikes(self, names: Iterable[str]) -> None:
        """An added token takes the id of an entry that is written like it, whatever that means."""
        for name in names if self.byte_level else ():
            if self._find_id(name) is not None and from_symbols(name) != name.encode():
                raise ExplorerError(
                    f"{self.name} writes the bytes {from_symbols(name)!r} as {name!r}, so that "
                    "cannot name another token. Add a longer name, or use extend."
                )

    def _encoding(self) -> AbstractContextManager[None]:
        return explained(
            f"{self.name} could not encode this text", "Check its files, or try another text."
        )

    # What an adapter must provide.

    @abstractmethod
    def _encode(self, text: str, parse_special: bool) -> list[int]: ...

    @abstractmethod
    def _place(self, text: str, parse_special: bool) -> Placement: ...

    @abstractmethod
    def _decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def _list_ids(self) -> Sequence[int]:
        """Every id, in order."""

    @abstractmethod
    def _spell(self, ids: Sequence[int]) -> Spelling: ...

    @abstractmethod
    def _pipeline(self) -> Pipeline: ...

    @abstractmethod
    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        """The library's own files, and what they leave for `tokenizer_config.json` to state."""

    @abstractmethod
    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        """A copy with these added tokens. `names` says of each whether it is special."""

    # What an adapter may override.

    _base_size: int | None = None
    """The model's own entries, where some added tokens are among them."""
    _stored_frames: tuple[Frame, Frame] = BARE

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        return [self._encode(text, parse_special) for text in texts]

    def _encode_rows(self, texts: list[str]) -> Rows:
        return Rows.of(self._encode_batch(texts, parse_special=False))

    def _with_model(
        self, model: Model, added: list[AddedToken], new_ids: Mapping[int, int], origin: Origin
    ) -> Tokenizer:
        raise ExplorerError(f"The model of {self.name} cannot be changed. Choose another.")

    def _count_words(self, texts: list[str]) -> dict[str, int]:
        raise ExplorerError(f"The pre-tokens of {self.name} cannot be counted. Choose another.")

    def _normalized(self, text: str) -> str:
        return self._trace(text, parse_special=False).normalized

    def _spell_out(self, text: str) -> list[int]:
        return self._encode(text, parse_special=False)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        """The stages, worked out without `_encode`. This default admits that they are unknown."""
        return Stages(text, [Word.whole(text, "opaque", *self._encode(text, parse_special))])

    def _find_id(self, piece: str) -> int | None:
        return self.special_tokens.get(piece)

    def _valid_ids(self) -> Container[Any]:
        return self.vocabulary.id_set

    def _unknown_ids(self) -> Sequence[int]:
        return () if self.unk_id is None else (self.unk_id,)

    @cached_property
    def _roles(self) -> dict[str, int | None]:
        frame = self._stored_frames[0]
        return find_roles(self.origin.config, frame, self.special_tokens, self._find_id)
