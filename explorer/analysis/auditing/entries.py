"""Checks over every entry of the vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from explorer.analysis import id_ranges, probes
from explorer.analysis.auditing.result import Evidence, Observed
from explorer.core import fallback
from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import counted, listed

Encode = Callable[[list[str]], list[list[int]]]

# A piece from inside a word needs a neighbour, and one that it does not merge with.
_NEIGHBOURS = "q0ж語§"
_SURROUNDINGS = [
    ("", ""),
    *((neighbour, "") for neighbour in _NEIGHBOURS),
    *(("", neighbour) for neighbour in _NEIGHBOURS),
    *((neighbour, neighbour) for neighbour in _NEIGHBOURS),
]
_SAMPLE = 200
_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def unreachable(tokenizer: Tokenizer) -> Iterator[Observed]:
    vocabulary = tokenizer.vocabulary
    ends = vocabulary.word_ends or [False] * len(vocabulary)
    groups: dict[tuple[str | None, bool, bool], dict[int, str]] = defaultdict(dict)
    columns = (vocabulary.ids, vocabulary.bytes, vocabulary.kinds, ends, _languages(tokenizer))
    for token_id, data, kind, end, language in zip(*columns, strict=True):
        if kind == "text":
            groups[language, data[:1] == b" ", end][token_id] = data.decode()
    texts: dict[int, str] = {}
    for (language, *_), group in groups.items():
        texts |= _never_made(_encoder(tokenizer, language), group)
    if texts:
        ids = sorted(texts)
        encoded = tokenizer.encode_batch(texts[i] for i in ids)
        evidence = [
            {"id": i, "piece": piece, "text": texts[i], "becomes": _pieces(tokenizer, made)}
            for i, piece, made in zip(ids, _pieces(tokenizer, ids), encoded, strict=True)
        ]
        yield Observed(
            "warning",
            f"Has {counted(len(ids), 'unreachable token')}",
            "Their own text never produced these, alone or beside the characters tried, so a model "
            f"may be little trained on them: {listed(_pieces(tokenizer, ids), 5)}.",
            next((texts[i] for i in ids if texts[i].strip()), texts[ids[0]]),
            len(ids),
            counted(len(ids), "token"),
            evidence,
        )


def _languages(tokenizer: Tokenizer) -> Sequence[str | None]:
    """Each entry's sub-tokenizer, where every language has a vocabulary of its own."""
    ids = tokenizer.vocabulary.ids
    return tokenizer.languages_of(ids) or [None] * len(ids)


def _encoder(tokenizer: Tokenizer, language: str | None) -> Encode:
    return tokenizer.by_language.get(language or "", tokenizer).encode_batch


def _never_made(encode: Encode, texts: dict[int, str]) -> dict[int, str]:
    """Try the surroundings that suit most of these tokens first, so that few are encoded twice."""

    def failing(texts: dict[int, str], around: tuple[str, str]) -> dict[int, str]:
        before, after = around
        encoded = encode([before + text + after for text in texts.values()])
        return {i: texts[i] for i, ids in zip(texts, encoded, strict=True) if i not in ids}

    sample = {i: texts[i] for i in list(texts)[:: len(texts) // _SAMPLE + 1]}
    for around in sorted(_SURROUNDINGS, key=lambda around: len(failing(sample, around))):
        texts = failing(texts, around)
    return texts


def duplicates(tokenizer: Tokenizer) -> Iterator[Observed]:
    vocabulary = tokenizer.vocabulary
    repeated = {data for data, uses in Counter(vocabulary.bytes).items() if uses > 1}
    languages = _languages(tokenizer)
    groups: dict[tuple[bytes, str | None], dict[int, str]] = defaultdict(dict)
    for place, data in enumerate(vocabulary.bytes if repeated else ()):
        piece = vocabulary.pieces[place]
        if data in repeated and not fallback.is_fallback(piece, data):
            groups[data, languages[place]][vocabulary.ids[place]] = piece
    evidence: Evidence = [
        {"text": probes.own_text(data) or "", "ids": list(twins), "pieces": list(twins.values())}
        for (data, _), group in groups.items()
        if len(twins := _same_place(group)) > 1
    ]
    if evidence:
        yield Observed(
            "warning",
            f"Has more than one id for {counted(len(evidence), 'text')}",
            f"Entries stand for the same bytes: {listed([repr(e['text']) for e in evidence], 5)}.",
            str(evidence[0]["text"]),
            len(evidence),
            counted(len(evidence), "text"),
            evidence,
        )


def _same_place(group: dict[int, str]) -> dict[int, str]:
    """`a` is no twin of `##a` or `a@@`: the mark gives it another place in a word."""
    return {
        token_id: piece
        for token_id, piece in group.items()
        if not any(other != piece and other in piece for other in group.values())
    }


def gaps(tokenizer: Tokenizer) -> Iterator[Observed]:
    """Among special tokens such ids are usually kept in reserve. Among entries they are a slip."""
    vocabulary = tokenizer.vocabulary
    if len(vocabulary) == tokenizer.n_words:
        return
    empty = [range(a + 1, b) for a, b in pairwise([-1, *vocabulary.ids]) if b > a + 1]
    added = {token.id for token in tokenizer.added_tokens}
    slips = [run for run in empty if run.stop not in added]
    count = sum(map(len, empty))
    cause = (
        "A line that is repeated in vocab.txt does this: the later line takes the piece."
        if slips
        else "They lie among the added tokens, so they may be kept in reserve."
    )
    yield Observed(
        "warning" if slips else "info",
        f"Has {counted(count, 'id')} that no token has",
        f"No text can produce {id_ranges.in_words(slips or empty)}, and a model's output there "
        f"cannot be decoded. {cause}",
        "",
        count,
        counted(count, "id"),
        [
            {
                "first_id": run[0],
                "last_id": run[-1],
                "next_piece": _pieces(tokenizer, [run.stop])[0],
            }
            for run in empty
        ],
        view=None,
    )


def partial_utf8(tokenizer: Tokenizer) -> Iterator[Observed]:
    vocabulary = tokenizer.vocabulary
    partial = [place for place, kind in enumerate(vocabulary.kinds) if kind == "byte"]
    tokens = vocabulary.lookup([vocabulary.ids[p] for p in partial if len(vocabulary.bytes[p]) > 1])
    if not tokens:
        return
    texts = [probes.own_text(token.bytes) or "" for token in tokens]
    made = zip(tokens, texts, tokenizer.encode_batch(texts), strict=True)
    yield Observed(
        "info",
        f"Has {counted(len(tokens), 'token')} of several bytes that are not whole UTF-8",
        f"With single bytes that is {len(partial):,}. Decoded one at a time, as in streaming, "
        "they show as U+FFFD.",
        next((text for token, text, ids in made if token.id in ids), texts[0]),
        len(tokens),
        counted(len(tokens), "token"),
        [{"id": token.id, "piece": token.piece, "bytes": token.bytes} for token in tokens],
    )


def injectable(tokenizer: Tokenizer) -> Iterator[Observed]:
    """Special tokens that a user's text can produce. The unknown token is no such danger."""
    tokens = tokenizer.vocabulary.lookup(list(tokenizer.special_tokens.values()))
    names = {token.id: token.piece for token in tokens if token.kind == "special"}

    def made_by(texts: dict[int, str], parse_special: bool) -> dict[int, str]:
        encoded = tokenizer.encode_batch(texts.values(), parse_special=parse_special)
        return {i: texts[i] for i, ids in zip(texts, encoded, strict=True) if i in ids}

    if not (typed := made_by(names, True)):
        return
    stubborn = made_by(typed, False)
    disguised = made_by({i: name.translate(_TO_FULL_WIDTH) for i, name in typed.items()}, True)
    worst = stubborn or typed
    in_sentence = made_by({i: f"Hello {name}" for i, name in worst.items()}, not stubborn)
    detail = f"Typing {listed(list(typed.values()), 4)} gives the special id. "
    if stubborn:
        detail += f"parse_special=False does not stop {len(stubborn):,} of them."
    else:
        detail += "Encode untrusted text with parse_special=False."
    if disguised:
        detail += f" Look-alikes such as {next(iter(disguised.values()))} work too."
    yield Observed(
        "warning",
        f"User text can inject {counted(len(typed), 'special token')}",
        detail,
        next(iter((in_sentence or worst).values())),
        len(typed),
        counted(len(typed), "token"),
        [
            {"id": i, "text": name, "even_as_text": i in stubborn, "look_alike": disguised.get(i)}
            for i, name in typed.items()
        ],
        "as text" if stubborn else "tokens",
    )


def _pieces(tokenizer: Tokenizer, ids: list[int]) -> list[str]:
    return [token.piece for token in tokenizer.vocabulary.lookup(ids)]
