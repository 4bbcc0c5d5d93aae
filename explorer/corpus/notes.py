"""What a reader must know to trust a report, and to repeat it."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from explorer import __version__
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.reading.sources import Corpus
from explorer.corpus.statistics import FEWEST_DOCUMENTS
from explorer.corpus.tallying.tallies import Tallies
from explorer.corpus.tallying.text import PASSAGE_BYTES
from explorer.corpus.tallying.tokens import PAIRS
from explorer.corpus.translations import Translations
from explorer.support.wording import counted, listed

_LIBRARIES = ("tokenizers", "sentencepiece", "tiktoken", "transformers")
_UNITS = {
    "file": "a file, or about 1 MB of a larger one",
    "line": "a line, without its line end",
    "paragraph": "a paragraph, without the blank lines around it",
}


def describe_corpus(corpus: Corpus) -> dict[str, Any]:
    reading, sources = corpus.reading, corpus.sources
    return {
        **asdict(reading),
        "formats": sorted({source.format for source in sources}),
        "files": [{"name": file.name, "bytes": file.size} for file in corpus.files],
        "groups": list(
            dict.fromkeys(source.group for source in sources if not reading.group_column)
        ),
        "left_out": list(corpus.left_out),
        "unpaired_lines": len(corpus.gaps),
    }


def origins(
    tokenizers: Sequence[Tokenizer], engines: Mapping[str, str] | None = None, *libraries: str
) -> dict[str, Any]:
    """The tokenizers' hashes and engines, and the versions of their libraries and of some others."""
    rows = [
        {key: each.describe()[key] for key in ("name", "source", "sha256", "options")}
        | {"engine": engines[each.name] if engines else each.describe()["library"]}
        for each in tokenizers
    ]
    fast = ["gigatoken"] if any("gigatoken" in row["engine"] for row in rows) else []
    versions = {name: version(name) for name in (*_LIBRARIES, *fast, *libraries)}
    return {"tokenizers": rows, "versions": {"tokenizer-explorer": __version__} | versions}


def notes(corpus: dict[str, Any], names: list[str], translations: Translations) -> Iterator[str]:
    tallies = translations.tallies
    yield from on_reading(corpus, list(tallies.text), tallies.blanks, tallies.lacking)
    yield from _on_premiums(corpus, translations)
    yield from _on_samples(tallies, names)


def on_reading(
    corpus: dict[str, Any], groups: list[str], blanks: int, lacking: list[str]
) -> Iterator[str]:
    kinds = {"text": _UNITS[corpus["unit"]], "items": "one of the texts given"}
    units = dict.fromkeys(
        kinds.get(kind, f"a value of {corpus['field']!r}") for kind in corpus["formats"]
    )
    yield f"A document is {', or '.join(units)}. Special tokens' names count as text."
    if blanks:
        yield f"Blank lines, empty values, titles and totals left out: {blanks:,}."
    if lacking:
        places = listed(lacking, 3, "; ")
        yield f"Left out for having no field {corpus['field']!r}: {places}."
    yield from on_left_out(corpus["left_out"])
    if empty := [group for group in corpus["groups"] if group not in groups]:
        yield f"Left out for having no documents: {listed(empty)}."
    spellings = Counter(map(_bare, groups))
    if alike := [group for group in groups if spellings[_bare(group)] > 1]:
        yield f"Kept apart, though their names differ only in case or form: {listed(alike)}."


def on_left_out(names: Sequence[str]) -> list[str]:
    return [f"Left out as hidden or not data: {listed(names)}."] if names else []


def _on_samples(tallies: Tallies, names: list[str]) -> Iterator[str]:
    texts = tallies.text.items()
    if few := [group for group, text in texts if (text.documents > 0).sum() < FEWEST_DOCUMENTS]:
        yield f"Fewer than {FEWEST_DOCUMENTS} documents, so no intervals of their own: {listed(few)}."
    if unspaced := [group for group, text in texts if text.unspaced.any() and not text.has_words]:
        yield f"Written without spaces, so no measures of words: {listed(unspaced)}."
    sampled = [own.sampled for own in tallies.tokens[names[0]].values()]
    if sum(each.bytes for each in sampled) < sum(text.bytes.sum() for _, text in texts):
        yield (
            "Continued words, fragmented words, round trips and their error rate come from a "
            f"seeded sample of {counted(sum(each.documents for each in sampled), 'document')}, "
            f"at most {PASSAGE_BYTES:,} bytes of each. The exact option counts them all."
        )
    windows = (own.windows for name in names for own in tallies.tokens[name].values())
    if any(sample.is_full for sample in windows):
        yield (
            f"Bigram entropy comes from a seeded sample of up to {PAIRS:,} tokens a group, and is lower "
            "than the whole corpus would give."
        )
    for name, cause in tallies.distrusted.items():
        yield f"{name} was measured again with its own library: {cause.strip().rstrip('.')}."


def _bare(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _on_premiums(corpus: dict[str, Any], translations: Translations) -> Iterator[str]:
    parallel, base = translations.groups, translations.base
    if others := [group for group in translations.tallies.text if group not in (base, *parallel)]:
        yield f"Not shown to be translations of {base}, so no premium: {listed(others)}."
    if parallel and not translations.are_checked:
        yield f"Premiums take the groups to be translations of {base}; that was not checked."
    if parallel and (lines := corpus["unpaired_lines"]):
        yield f"Premiums leave out {counted(lines, 'line')} that one of the files has empty."
