"""Every chart of the app, as a function that gives an Altair chart."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from explorer.analysis.auditing import audit
from explorer.analysis.overlapping import Overlap
from explorer.errors import ExplorerError
from explorer.loading import Spec, Specs, load, load_all
from explorer.prompts.canary.formats import load_canary
from explorer.views import (
    adapting,
    canary,
    canary_manifest,
    chat_data,
    comparison,
    corpus,
    robustness,
    training,
    undertrained,
    vocabulary,
)
from explorer.views.audit import audits_chart
from explorer.views.figures import sized
from explorer.views.overlap import heat_map, intersections_chart
from explorer.views.trace_chart import steps_chart

P = ParamSpec("P")

__all__ = [
    "audits",
    "breakdown",
    "by_group",
    "changes",
    "chat_lengths",
    "counts",
    "curve",
    "document_lengths",
    "id_ranges",
    "intersections",
    "manifest_lengths",
    "overlap",
    "rank_frequency",
    "ranking",
    "score_histogram",
    "scripts_by_id",
    "steps",
    "sweep",
    "timeline",
    "token_scores",
]


def _sized(draw: Callable[P, Any]) -> Callable[P, Any]:
    return wraps(draw)(lambda *arguments, **options: sized(draw(*arguments, **options)))


counts = _sized(comparison.counts_chart)
breakdown = _sized(vocabulary.breakdown_chart)
scripts_by_id = _sized(vocabulary.scripts_by_id_chart)
ranking = _sized(corpus.ranking_chart)
by_group = _sized(corpus.heat_map)
document_lengths = _sized(corpus.lengths_chart)
rank_frequency = _sized(corpus.rank_frequency_chart)
timeline = _sized(canary.timeline)
manifest_lengths = _sized(canary_manifest.length_chart)
chat_lengths = _sized(chat_data.length_chart)
changes = _sized(robustness.changes_chart)
token_scores = _sized(undertrained.by_id_chart)
score_histogram = _sized(undertrained.histogram)
curve = _sized(adapting.curve_chart)
sweep = _sized(training.sweep_chart)


@_sized
def overlap(tokenizers: Specs, measure: str = "jaccard") -> Any:
    """A heat map of `jaccard` or `containment`."""
    return heat_map(Overlap(tokenizers), measure)


@_sized
def intersections(tokenizers: Specs) -> Any:
    return intersections_chart(Overlap(tokenizers))


@_sized
def audits(tokenizers: Specs) -> Any:
    return audits_chart(list(map(audit, load_all(tokenizers))))


@_sized
def id_ranges(tokenizer: Spec) -> Any:
    """Which ids belong to which part of a Canary tokenizer."""
    return canary.id_range_chart(load_canary(tokenizer))


def steps(tokenizer: Spec, word: str) -> Any:
    """The merges, scores or matches behind the longest pre-token of a word."""
    trace = load(tokenizer).trace(word)
    if not trace.words:
        raise ExplorerError(f"{word!r} gives no tokens, so there are no steps. Give a word.")
    return steps_chart(max(trace.words, key=lambda each: len(each.symbols)), trace.vocabulary)
