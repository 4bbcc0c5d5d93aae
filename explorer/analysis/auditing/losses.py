"""Checks for text that does not survive."""

from collections.abc import Iterator

from explorer.analysis import probes
from explorer.analysis.auditing.result import Observed
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import counted, listed

_AROUND = "a {}a"
"""After a space, where even CTRL has no use for a line feed."""


def dropped(tokenizer: Tokenizer) -> Iterator[Observed]:
    """What the model skips, having neither a token for it nor an unknown token."""
    cuts = {c: tokenizer.tokenize(_AROUND.format(c)) for c in probes.every_byte()}
    lost = {character: cut for character, cut in cuts.items() if _model_skips(tokenizer, cut, 2)}
    if not lost:
        return
    missing = {
        character: _missing_bytes(tokenizer, character, cut) for character, cut in lost.items()
    }
    values = sorted({value for each in missing.values() for value in each})
    if all(missing.values()):
        noun, names = "byte", [f"{value:02X}" for value in values]
    else:
        noun, names = "character", list(map(_code, lost))
    yield Observed(
        "error",
        f"Silently drops {counted(len(names), noun)}",
        f"No token stands for {listed(names, 12)}, and no unknown token marks the place.",
        _AROUND.format(next(iter(lost))),
        len(names),
        counted(len(names), noun),
        [{"text": c, "code_point": _code(c), "missing_bytes": missing[c]} for c in lost],
    )


def _model_skips(tokenizer: Tokenizer, cut: Tokenization, at: int) -> bool:
    without = cut.text[:at] + cut.text[at + 1 :]
    return at in cut.discarded and tokenizer.normalize(cut.text) != tokenizer.normalize(without)


def _missing_bytes(tokenizer: Tokenizer, character: str, cut: Tokenization) -> bytes:
    """Those of the character's bytes that no token holds, if the model works on bytes."""
    if not tokenizer.byte_level:
        return b""
    kept = b"".join(token.bytes for token in cut.distinct[0])
    return bytes(value for value in character.encode() if value not in kept)


def removed(tokenizer: Tokenizer) -> Iterator[Observed]:
    """What is gone before the model sees the text."""
    characters = [c for c in (*probes.every_byte(), *"\u200b\u200d\u202e\ufeff\ufffd") if c.strip()]
    without, *encoded = tokenizer.encode_batch(f"a{c}a" for c in ("", *characters))
    gone = [
        character
        for character, ids in zip(characters, encoded, strict=True)
        if ids == without and not _model_skips(tokenizer, tokenizer.tokenize(f"a{character}a"), 1)
    ]
    if gone:
        yield Observed(
            "warning",
            f"Removes {len(gone)} of {len(characters)} characters tried before its model runs",
            f"A text has the same ids with and without {listed(list(map(_code, gone)), 5)}.",
            f"a{gone[0]}a",
            len(gone),
            f"{len(gone)} of {len(characters)}",
            [{"text": character, "code_point": _code(character)} for character in gone],
        )


def unknown(tokenizer: Tokenizer) -> Iterator[Observed]:
    cuts = {name: tokenizer.tokenize(text) for name, text in probes.NAMED.items()}
    failed = {name: cut for name, cut in cuts.items() if "unknown" in cut.kinds}
    if failed:
        yield Observed(
            "warning",
            f"Gives unknown tokens for {len(failed)} of {len(cuts)} kinds of text",
            f"A model cannot tell apart what lies under them: {listed(list(failed))}.",
            next(iter(failed.values())).text,
            len(failed),
            f"{len(failed)} of {len(cuts)}",
            [
                {"kind": name, "text": cut.text, "lost_characters": int(cut.lost.sum())}
                for name, cut in failed.items()
            ],
        )


def round_trip(tokenizer: Tokenizer) -> Iterator[Observed]:
    decoded = {name: tokenizer.decode(tokenizer.encode(t)) for name, t in probes.NAMED.items()}
    failed = [name for name, text in probes.NAMED.items() if decoded[name] != text]
    if failed:
        yield Observed(
            "warning",
            f"Does not give back {len(failed)} of {len(decoded)} kinds of text",
            f"Decoding the ids changes {listed(failed)}: {probes.NAMED[failed[0]]!r} comes back "
            f"as {decoded[failed[0]]!r}.",
            probes.NAMED[failed[0]],
            len(failed),
            f"{len(failed)} of {len(decoded)} fail",
            [{"kind": n, "text": probes.NAMED[n], "decoded": decoded[n]} for n in failed],
            "decoded",
        )


def _code(character: str) -> str:
    return f"U+{ord(character):04X}"
