"""Numbers as people paste them."""

import re

from explorer.errors import ExplorerError

_NAME = re.compile(r"""(?<![\w"'])["']?([A-Za-z_]\w*+)["']?\s*+[:=]""")
_WRAPPING = re.compile(
    r"""\b(?:torch\.|np\.)?(?:tensor|array|int64|int32)\(|,\s*+(?:dtype|device)=[^,)]*"""
)
_SEPARATORS = re.compile(r"[\s,;\[\](){}]+")
_NEXT_LIST = re.compile(r"\][\s,;)(]*+\[")
_NAMES_IDS = re.compile(r"(\w*_|input|token)?ids?|sequences", re.I)
_NOT_THE_IDS = re.compile(r"(token_)?type_ids|position_ids|segment_ids|word_ids")
_EXAMPLE = "Paste whole numbers, such as 15496, 995."


def parse_ids(text: str) -> list[int]:
    """Read one sequence: loose numbers, a printed list or tensor, or what a tokenizer returned.

    >>> parse_ids("tensor([[15496, 995]], device='cuda:0')")
    [15496, 995]
    >>> parse_ids("{'input_ids': [15496, 995], 'attention_mask': [1, 1]}")
    [15496, 995]
    """
    values = _values(text)
    if (sequences := sum(1 + len(_NEXT_LIST.findall(value)) for value in values)) > 1:
        raise ExplorerError(f"These are {sequences:,} sequences of ids. Paste one at a time.")
    words = _words(values[0])
    for word in words:
        if not _is_whole(word):
            raise ExplorerError(f"{word[:40]!r} is not an id. {_EXAMPLE}")
    if not words:
        raise ExplorerError(f"No ids were given. {_EXAMPLE}")
    return list(map(int, words))


def looks_like_ids(text: str) -> bool:
    """Whether a text is meant as ids, though `parse_ids` may yet find fault with it.

    >>> looks_like_ids("ids: 205, 1766"), looks_like_ids("See footnote [1] here.")
    (True, False)
    """
    values = _values(text)
    words = [word for value in values for word in _words(value)]
    is_list = all(re.fullmatch(r"[\s(]*\[.*\][\s,)}]*", value, re.S) for value in values)
    whole = sum(map(_is_whole, words))
    return whole > 0 and (whole == len(words) or (is_list and 2 * whole >= len(words)))


def parse_sizes(text: str) -> list[int]:
    """Read vocabulary sizes, in which a comma may group thousands or part two sizes.

    >>> parse_sizes("1,024 2,048, 8k"), parse_sizes("1000,2000")
    ([1024, 2048, 8000], [1000, 2000])
    """
    sizes: list[int] = []
    for word in re.split(r",?\s+|;\s*", text.strip(" \t\r\n[](),;")):
        if re.fullmatch(
            r"[1-9]\d?(,\d{3}){1,2}|[1-9]\d{2},0\d{2}|\d{1,3}([_.']\d{3}){1,2}", word, re.A
        ):
            sizes.append(int(re.sub(r"\D", "", word)))
        elif re.fullmatch(r"[1-9]\d{2},[1-9]\d{2}", word, re.A):
            raise ExplorerError(
                f"{word} can be one size or two. Write {word.replace(',', '')} or "
                f"{word.replace(',', ' ')}."
            )
        elif re.fullmatch(r"[1-9]\d{0,8}k?(,[1-9]\d{0,8}k?)*", word, re.A | re.I):
            sizes += [int(part.lower().replace("k", "000")) for part in word.split(",")]
        else:
            raise ExplorerError("The sizes must be whole numbers, as in 1000 2000 4000.")
    return sizes


def _values(text: str) -> list[str]:
    """What stands after each name for ids. Without such a name, the whole text."""
    bare = _WRAPPING.sub(" ", text.lstrip("\ufeff"))
    before, *rest = _NAME.split(bare)
    named = [
        value
        for name, value in zip(rest[::2], rest[1::2], strict=True)
        if _NAMES_IDS.fullmatch(name) and not _NOT_THE_IDS.fullmatch(name)
    ]
    return named if named and not _words(before) else [bare]


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def _is_whole(word: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,18}", word))
