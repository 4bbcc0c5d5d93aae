"""What llama.cpp makes of a header's entries: which are matched whole, and which have a role."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from explorer.backends.llama_cpp.header import Fields
from explorer.core.vocabulary import AddedToken
from explorer.errors import ExplorerError

PREFIX = "tokenizer.ggml."


class Type(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


_ROLE_KEYS = {
    "bos": "bos",
    "eos": "eos",
    "unk": "unknown",
    "sep": "seperator",  # As the format spells it.
    "pad": "padding",
    "mask": "mask",
}
_USUAL_ROLES = {"llama": {"unk": 0, "bos": 1, "eos": 2}, "gpt2": {"bos": 11, "eos": 11}}
# It takes these for control tokens by their names, whatever type the file gives them.
_ENDS = (
    "<|eot_id|> <|im_end|> <|end|> <|return|> <|call|> <|flush|> <|calls|> <end_of_turn> </s> "
    "<|endoftext|> <|eom_id|> <EOT> _<EOT> [EOT] [EOS] <|end_of_text|> <end_of_utterance> <eos> "
    "<turn|> <|tool_response> <｜end▁of▁sentence｜>"
)
# And one name of each of these, unless the file has the key that gives that role an id.
_INFILL = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
_HARMONY = ("<|channel|>", "<|message|>", "<|start|>", "<|constrain|>")


class Entries:
    def __init__(self, fields: Fields, name: str) -> None:
        self.fields, self._name = fields, name
        self.model = self.get("model", str, "")
        pieces = self.column("tokens", str)
        self.pieces = [piece or f"[EMPTY_{i}]" for i, piece in enumerate(pieces)]
        self.ids = {piece: token_id for token_id, piece in enumerate(self.pieces)}
        self.types = self.column("token_type", int) or [Type.NORMAL.value] * len(pieces)
        self.scores = self.column("scores", (int, float)) or [0.0] * len(pieces)
        if len(self.ids) < len(pieces):
            raise self.refusal("lists an entry twice, which llama.cpp refuses too")
        if not pieces or min(len(self.types), len(self.scores)) < len(pieces):
            raise self.refusal("lacks entries, or their types or scores")
        if re.search("[\udc80-\udcff]", "".join(pieces)):
            raise self.refusal("has entries that are not UTF-8")

    def get(self, key: str, kind: type, default: Any) -> Any:
        value = self.fields.get(PREFIX + key, default)
        if value is not default and not isinstance(value, kind):
            raise self.refusal(f"has a value of the wrong type for {PREFIX}{key}")
        return value

    def column(self, key: str, kind: type | tuple[type, ...]) -> list[Any]:
        values = self.get(key, list, [])
        if values and not isinstance(values[0], kind):
            raise self.refusal(f"has values of the wrong type for {PREFIX}{key}")
        return values

    def refusal(self, problem: str) -> ExplorerError:
        return ExplorerError(f"The header of {self._name} {problem}. Convert the model again.")

    def roles(self) -> dict[str, int | None]:
        def find(role: str) -> int | None:
            stated = self.get(f"{_ROLE_KEYS[role]}_token_id", int, None)
            candidates = (stated, _USUAL_ROLES.get(self.model, {}).get(role))
            return next((i for i in candidates if i in range(len(self.pieces))), None)

        return {role: find(role) for role in _ROLE_KEYS}

    def renumbered(self, new_ids: Mapping[int, int]) -> Fields:
        """The fields, with the ids that they name moved, those that were implied included."""
        roles = {_ROLE_KEYS[role]: i for role, i in self.roles().items() if i is not None}
        fields = self.fields | {f"{PREFIX}{key}_token_id": i for key, i in roles.items()}
        return {
            key: new_ids[value] if key.endswith("_token_id") else value
            for key, value in fields.items()
            if not key.endswith("_token_id") or value in new_ids
        }

    def added_tokens(self) -> list[AddedToken]:
        whole = (Type.UNKNOWN, Type.CONTROL, Type.USER_DEFINED)
        types = zip(self.pieces, self.types, strict=False)
        special = {piece: kind != Type.USER_DEFINED for piece, kind in types if kind in whole}
        special |= dict.fromkeys(self._named_as_control(), True)
        has = self.ids.keys()
        special |= dict.fromkeys(has & _HARMONY, False)
        if has >= {"<|return|>", "<|call|>", "<|end|>"}:
            special["<|end|>"] = False
        if "<|tool_response>" in has:  # Gemma 4 has this as a piece of HTML.
            special.pop("</s>", None)
        is_phi_3 = re.search("phi-?3", str(self.fields.get("general.name", "")).lower())
        strips = special.keys() - {"<unk>", "<s>", "<|endoftext|>"} if is_phi_3 else ()
        return [
            AddedToken(self.ids[piece], piece, special[piece], rstrip=piece in strips)
            for piece in sorted(special, key=self.ids.__getitem__)
        ]

    def _named_as_control(self) -> list[str]:
        found = [name for name in _ENDS.split() if name in self.ids]
        for keys, names in _INFILL.items():
            if not any(f"{PREFIX}{key}_token_id" in self.fields for key in keys.split()):
                found += [name for name in names.split() if name in self.ids][:1]
        return found
