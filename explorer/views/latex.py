"""Tables that pdflatex fits on the page of a plain article, with no package but booktabs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from explorer.views.numbers import LOSSY_MARK
from explorer.views.printed import Cell, Table

# Sizes are in ems of the table's font, and hold for an article of 10, 11 or 12 points.
_PAGE_WIDTH = 35.2
_PAGE_LINES = 30
_GAP = 0.9
_LABEL_WIDTH = 10
_HEADING_WIDTHS = (12, 9, 7, 6, 5, 4.2)
_LONGEST_NAME = 60
_MOST_CODE_POINTS = 8
_FLOATS_AT_ONCE = 10
"""LaTeX gives up when too many are waiting for a page."""
_WIDTHS = {
    **dict.fromkeys("il.,:;'![]|", 0.29),
    **dict.fromkeys("fjtrsI -()", 0.41),
    **dict.fromkeys('0123456789acegoz/_–†*$\\{}~^"', 0.52),
    **dict.fromkeys("bdhknpquvxyS", 0.58),
    **dict.fromkeys("m%", 0.86),
    **dict.fromkeys("MWÆŒ", 1.06),
}
"""Of Computer Modern, rounded up."""
_OTHER_WIDTH = 0.82
_BOLD = 1.16

_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "&%#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
    **{"$": r"$\$$", '"': r"\texttt{\char34}", "`": "{}`", "*": "{*}", "…": r"\ldots{}"},
    **{"×": r"$\times$", LOSSY_MARK: r"$^\dagger$", "–": "--", "—": "---", "’": "'"},
    **{"ß": r"\ss{}", "ı": r"\i{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_PREAMBLE = (
    "% A name that pdflatex cannot set is shown by its code points. Where your fonts have its\n"
    "% script, define this command as #1 beforehand.\n"
    r"\providecommand{\unicodename}[2]{#2}"
)
_CODE_POINT_NOTE = "U+ stands before the Unicode number of a character."


def to_latex(tables: Sequence[Table]) -> str:
    floats = [
        _float(part, heading_width, continued=place > 0)
        for table in tables
        for place, (part, heading_width) in enumerate(_parts(table))
    ]
    for place in range(_FLOATS_AT_ONCE - 1, len(floats) - 1, _FLOATS_AT_ONCE):
        floats[place] += "\n\\clearpage"
    whole = "\n\n".join(floats)
    return f"{_PREAMBLE}\n\n{whole}" if r"\unicodename" in whole else whole


def _parts(table: Table) -> Iterator[tuple[Table, float]]:
    """Columns are shared evenly among as few parts as fit. Each comes with its headings' width."""
    figures = range(table.labels, len(table.header))
    widths = [_body_width(table, column) for column in range(len(table.header))]
    for count in range(1, max(len(figures), 1) + 1):
        size = max(-(-len(figures) // count), 1)
        shares = [figures[first : first + size] for first in range(0, len(figures) or 1, size)]
        parts = [[*range(table.labels), *share] for share in shares]
        fits = [_heading_width(table, kept, widths) for kept in parts]
        if all(fits):
            break
    for kept, fit in zip(parts, fits, strict=True):
        header, width = [table.header[column] for column in kept], fit or _HEADING_WIDTHS[-1]
        room = _PAGE_LINES - max(len(_lines(heading, width)) for heading in header)
        for rows in _pages([[row[column] for column in kept] for row in table.rows], table, room):
            yield replace(table, header=header, rows=rows), width


def _heading_width(table: Table, kept: list[int], widths: list[float]) -> float | None:
    """The widest lines of headings with which these columns fit."""
    for most in _HEADING_WIDTHS:
        headings = (max(map(_width, _lines(table.header[column], most))) for column in kept)
        total = sum(map(max, headings, (widths[column] for column in kept)))
        if total + _GAP * (len(kept) - 1) <= _PAGE_WIDTH:
            return most
    return None


def _body_width(table: Table, column: int) -> float:
    cells = {row[column] for row in table.rows}
    if column < table.labels:
        return max(_width(line) for cell in cells for line in _label_lines(cell, table))
    return max(_width(cell.text) * (_BOLD if cell.is_best else 1) for cell in cells)


def _pages(rows: list[list[Cell]], table: Table, room: int) -> Iterator[list[list[Cell]]]:
    page: list[list[Cell]] = []
    used = 0
    for row in rows:
        height = max(len(_label_lines(cell, table)) for cell in row[: table.labels])
        if page and used + height > room:
            yield page
            page, used = [], 0
        page.append(row)
        used += height
    yield page


def _float(table: Table, heading_width: float, *, continued: bool) -> str:
    sides = "l" * table.labels + "r" * (len(table.header) - table.labels)
    header = [
        _name(heading, _lines(heading, heading_width), side, "b")
        for heading, side in zip(table.header, sides, strict=True)
    ]
    body = [
        [_name(cell.text, _label_lines(cell, table), "l", "t") for cell in row[: table.labels]]
        + [_figure(cell) for cell in row[table.labels :]]
        for row in table.rows
    ]
    head, *rows = (" & ".join(row) + r" \\" for row in (header, *body))
    has_code_points = any(r"\unicodename" in row for row in (head, *rows))
    has_code_points |= _settable(table.caption) != table.caption
    notes = [*table.notes, *([_CODE_POINT_NOTE] if has_code_points else [])]
    caption = " ".join([_settable(table.caption), *(["Continued."] if continued else []), *notes])
    caption = " ".join(map(_breakable, caption.split())).replace(r"\dagger$ ", r"\dagger$~")
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\sloppy",
            rf"\caption{{{caption}}}",
            rf"\smallskip\small\setlength{{\tabcolsep}}{{{_GAP / 2}em}}",
            rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
            *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def _breakable(word: str) -> str:
    if _width(word) <= _LABEL_WIDTH:
        return _escaped(word)
    return r"\allowbreak{}".join(map(_escaped, _tidied(word)))


def _figure(cell: Cell) -> str:
    return rf"\textbf{{{_escaped(cell.text)}}}" if cell.is_best else _escaped(cell.text)


def _name(text: str, lines: list[str], side: str, level: str) -> str:
    written = r"\\{}".join(map(_escaped, lines))
    if len(lines) > 1:
        written = rf"\begin{{tabular}}[{level}]{{@{{}}{side}@{{}}}}{written}\end{{tabular}}"
    name = _tidied(text)
    return written if _settable(name) == name else rf"\unicodename{{{_escaped(name)}}}{{{written}}}"


def _label_lines(cell: Cell, table: Table) -> list[str]:
    return _lines(cell.text, min(_LABEL_WIDTH, 2 * _LABEL_WIDTH / table.labels))


def _lines(text: str, most: float) -> list[str]:
    """Broken after spaces and punctuation, and inside a word only if it is longer than a line."""
    lines = [""]
    for word in re.findall(r"[^ _/-]*[ _/-]|[^ _/-]+", _settable(_tidied(text))):
        for piece in [word] if _width(word.rstrip()) <= max(most, 7) else word:
            if lines[-1] and _width((lines[-1] + piece).rstrip()) > most:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _width(text: str) -> float:
    return sum(_WIDTHS.get(unicodedata.normalize("NFD", c)[0], _OTHER_WIDTH) for c in text)


def _tidied(name: str) -> str:
    """On one line, and of a length that a table can hold. A mark at its end stays."""
    name = "".join(c if c.isprintable() else "\ufffd" for c in " ".join(name.split()))
    name, half = unicodedata.normalize("NFC", name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _settable(text: str) -> str:
    """With code points for the characters that pdflatex's default fonts lack."""
    written, count = [], 0
    for character in text:
        if _command(character):
            written.append(character)
        elif (count := count + 1) <= _MOST_CODE_POINTS:
            written.append(f" U+{ord(character):04X} ")
        elif count == _MOST_CODE_POINTS + 1:
            written.append("…")
    return " ".join("".join(written).split()) if count else text


def _command(character: str) -> str | None:
    if character in _SYMBOLS or (character.isascii() and character.isprintable()):
        return _SYMBOLS.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if len(marks) == 1 and marks[0] in _ACCENTS and letter.isascii() and letter.isalpha():
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return None


def _escaped(text: str) -> str:
    """Two hyphens must not become a dash."""
    return "".join(_command(c) or c for c in re.sub(r"-(?=-)", "-\0", text)).replace("\0", "{}")
