"""What a reader must know to trust a report, and to repeat it."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from explorer import __version__
from explorer.corpus.reading.sources import Corpus
from explorer.corpus.statistics import FEWEST_DOCUMENTS, RESAMPLES
from explorer.corpus.tallying.text import PASSAGE_BYTES
from explorer.corpus.tallying.tokens import PAIRS
from explorer.support.wording import counted, listed

if TYPE_CHECKING:
    from explorer.corpus.report import Report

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
        "formats": sorted({source.format(reading) for source in sources}),
        "files": [{"name": file.name, "bytes": file.size} for file in corpus.files],
        "groups": list(
            dict.fromkeys(source.group for source in sources if not reading.group_column)
        ),
        "left_out": list(corpus.left_out),
    }


def provenance(report: Report) -> dict[str, Any]:
    libraries = _LIBRARIES + ("gigatoken",) * ("gigatoken" in str(report.engines.values()))
    return {
        "tokenizers": [
            {key: each.describe()[key] for key in ("name", "source", "sha256", "options")}
            | {"engine": report.engines[each.name]}
            for each in report.tokenizers
        ],
        "versions": {"tokenizer-explorer": __version__}
        | {name: version(name) for name in libraries},
        "corpus": report.corpus,
        "settings": asdict(report.settings) | {"base": report.base, "resamples": RESAMPLES},
        "notes": report.notes,
    }


def notes(report: Report) -> Iterator[str]:
    tallies, corpus = report.tallies, report.corpus
    kinds = {"text": _UNITS[corpus["unit"]], "items": "one of the texts given"}
    units = dict.fromkeys(
        kinds.get(kind, f"a value of {corpus['field']!r}") for kind in corpus["formats"]
    )
    yield f"A document is {', or '.join(units)}. Special tokens' names count as text."
    if tallies.blanks:
        yield f"Blank lines, empty values and lines above a header left out: {tallies.blanks:,}."
    if corpus["left_out"]:
        yield f"Left out as hidden or not text: {listed(corpus['left_out'])}."
    if empty := [group for group in corpus["groups"] if group not in tallies.text]:
        yield f"Left out for having no documents: {listed(empty)}."
    spellings = Counter(map(_bare, report.groups))
    if alike := [group for group in report.groups if spellings[_bare(group)] > 1]:
        yield f"Kept apart, though their names differ only in case or form: {listed(alike)}."
    yield from _on_premiums(report)
    texts = tallies.text.items()
    if few := [group for group, text in texts if (text.documents > 0).sum() < FEWEST_DOCUMENTS]:
        yield f"Fewer than {FEWEST_DOCUMENTS} documents, so no intervals: {listed(few)}."
    if unspaced := [group for group, text in texts if text.unspaced.any() and not text.has_words]:
        yield f"Written without spaces, so no measures of words: {listed(unspaced)}."
    close = [own.close for own in tallies.tokens[report.names[0]].values()]
    if sum(each.bytes for each in close) < sum(text.bytes.sum() for _, text in texts):
        yield (
            "Continued words, fragmented words and round trips come from a seeded sample of "
            f"{counted(sum(each.documents for each in close), 'document')}, at most {PASSAGE_BYTES:,} "
            "bytes of each. The exact option counts them all."
        )
    windows = (own.windows for name in report.names for own in tallies.tokens[name].values())
    if any(sample.is_full for sample in windows):
        yield (
            f"Bigram entropy comes from a seeded sample of up to {PAIRS:,} tokens a group, and is lower "
            "than the whole corpus would give."
        )
    for name, cause in tallies.distrusted.items():
        yield f"{name} was measured again with its own library: {cause.strip().rstrip('.')}."


def _bare(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _on_premiums(report: Report) -> Iterator[str]:
    parallel, base = report.parallel_groups, report.base
    if others := [group for group in report.groups if group not in (base, *parallel)]:
        yield f"Not line for line with {base}, so no premium: {listed(others)}."
    few = report.tallies.text[base].documents.sum() < FEWEST_DOCUMENTS
    if parallel and (few or report.settings.parallel):
        yield f"Premiums take the groups to be translations of {base}; that was not checked."
