"""Every chart of the app, as a function that gives an Altair chart."""

from typing import Any

from explorer.analysis.auditing import audit
from explorer.analysis.overlapping import Overlap
from explorer.errors import ExplorerError
from explorer.loading import Spec, load, load_all
from explorer.prompts.formats import load_canary
from explorer.views import overlap as overlap_views
from explorer.views.audit import audits_chart
from explorer.views.canary import id_range_chart, timeline
from explorer.views.canary_manifest import length_chart as manifest_lengths
from explorer.views.comparison import counts_chart as counts
from explorer.views.corpus import heat_map as by_group
from explorer.views.corpus import lengths_chart as document_lengths
from explorer.views.corpus import rank_frequency_chart as rank_frequency
from explorer.views.corpus import ranking_chart as ranking
from explorer.views.trace_chart import steps_chart
from explorer.views.training import sweep_chart as sweep
from explorer.views.vocabulary import breakdown_chart as breakdown
from explorer.views.vocabulary import scripts_by_id_chart as scripts_by_id

__all__ = [
    "audits",
    "breakdown",
    "by_group",
    "counts",
    "document_lengths",
    "id_ranges",
    "intersections",
    "manifest_lengths",
    "overlap",
    "rank_frequency",
    "ranking",
    "scripts_by_id",
    "steps",
    "sweep",
    "timeline",
]


def overlap(tokenizers: Spec, measure: str = "jaccard") -> Any:
    """A heat map of `jaccard` or `containment`."""
    return overlap_views.heat_map(Overlap(tokenizers), measure)


def intersections(tokenizers: Spec) -> Any:
    return overlap_views.intersections_chart(Overlap(tokenizers))


def audits(tokenizers: Spec) -> Any:
    return audits_chart(list(map(audit, load_all(tokenizers))))


def id_ranges(tokenizer: Spec) -> Any:
    """Which ids belong to which part of a Canary tokenizer."""
    return id_range_chart(load_canary(tokenizer))


def steps(tokenizer: Spec, word: str) -> Any:
    """The merges, scores or matches behind the longest pre-token of a word."""
    trace = load(tokenizer).trace(word)
    if not trace.words:
        raise ExplorerError(f"{word!r} gives no tokens, so there are no steps. Give a word.")
    return steps_chart(max(trace.words, key=lambda each: len(each.symbols)), trace.vocabulary)
