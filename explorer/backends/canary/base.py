"""What both kinds of Canary tokenizer can do."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from explorer.backends.canary import markers
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError

USUAL_FRAME_SECONDS = 0.08


class CanaryTokenizer(Tokenizer):
    turn_opening: Sequence[int] = ()
    """The ids before a turn that begins with a marker."""
    languages: Sequence[str] = ()
    """Those that the model knows; empty if its files do not say."""
    offsets: dict[str, int] | None = None
    """The first id of each sub-tokenizer; `None` for a unified tokenizer."""

    @abstractmethod
    def text_to_ids(self, text: str, lang_id: str | None = None) -> list[int]:
        """The ids that NeMo's method of this name gives, but with timestamps kept in place."""

    @abstractmethod
    def encode_slot(self, text: str, lang_id: str | None, before: str, after: str) -> list[int]:
        """The ids of a turn's text, given the markers on its two sides, which may be empty."""

    def encode_slot_as_nemo(
        self, text: str, lang_id: str | None, before: str, after: str
    ) -> list[int]:
        """`encode_slot` with NeMo's faults. `after` is all the rest of the turn."""
        return self.encode_slot(text, lang_id, before, after)

    def timestamp_fault(self, text: str) -> tuple[str, str] | None:
        """A short cause and a sentence, if NeMo would not take the timestamps as they stand."""
        return None

    def knows(self, lang_id: str) -> bool:
        return lang_id in (self.languages or self.language_markers)

    def spl_token_to_id(self, name: str) -> int:
        """The id of a marker, from its bare name such as `pnc`."""
        return self.marker_id(markers.wrap(str(name)))

    def marker_id(self, marker: str) -> int:
        if marker in self.marker_ids:
            return self.marker_ids[marker]
        remedy = "Check the spelling, and that the prompt format is this model's."
        if markers.TIMESTAMP.fullmatch(marker):
            remedy = (
                f"Its timestamps run from <|0|> to <|{self.last_frame}|>, with no leading zeros."
                if self.last_frame is not None
                else "It has no timestamps: remove them."
            )
        raise ExplorerError(f"{self.name} has no special token {marker!r:.80}. {remedy}")

    @cached_property
    def marker_ids(self) -> dict[str, int]:
        return {t.piece: t.id for t in self.added_tokens if markers.MARKER.fullmatch(t.piece)}

    @cached_property
    def language_markers(self) -> list[str]:
        """The codes that have a marker, which are many more than a model knows."""
        return [found[1] for found in map(markers.LANGUAGE.fullmatch, self.marker_ids) if found]

    @cached_property
    def last_frame(self) -> int | None:
        stamps = map(markers.TIMESTAMP.fullmatch, self.marker_ids)
        return max((int(found[1]) for found in stamps if found), default=None)

    @cached_property
    def unknown_ids(self) -> frozenset[int]:
        return frozenset(self._unknown_ids())

    @property
    def nospeech_id(self) -> int | None:
        return self.marker_ids.get(markers.NOSPEECH)

    @property
    def frame_seconds(self) -> float:
        """The time from one timestamp to the next."""
        stated = self.origin.config.get("frame_seconds")
        return stated if isinstance(stated, float) and 0 < stated < 60 else USUAL_FRAME_SECONDS

    @property
    def prompt_format(self) -> str | None:
        """The format that the model's files name, if they do."""
        stated = self.origin.config.get("prompt_format")
        return stated if isinstance(stated, str) else None

    @cached_property
    def _roles(self) -> dict[str, int | None]:
        named = {"bos": markers.BOS, "eos": markers.EOS, "pad": markers.PAD}
        return super()._roles | {role: self.marker_ids.get(name) for role, name in named.items()}

    def _stated(self) -> dict[str, Any]:
        return {"prompt_format": self.prompt_format, "frame_seconds": self.frame_seconds}
