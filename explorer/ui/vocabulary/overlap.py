"""What the vocabularies share, and how one was changed into another."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.analysis.overlapping import Overlap, changes
from explorer.core.tokenizer import Tokenizer
from explorer.ui import reveal
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.kinship import are_versions, nearest
from explorer.ui.messages import caption, notice
from explorer.ui.session import (
    Derived,
    Value,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads
from explorer.ui.vocabulary import listing
from explorer.views import overlap as charts
from explorer.views.palette import short_labels

_MEASURE = Value("vocabulary.measure", "jaccard")
_IGNORE_SPACE = Value("vocabulary.ignore_space", False)
_UNCHOSEN = [""]
_INSIDE = Value("vocabulary.inside", _UNCHOSEN)
_OUTSIDE: Value[list[str]] = Value("vocabulary.outside", [])
_SHARED_SCRIPTS: Value[list[str]] = Value("vocabulary.shared_scripts", [])
_OLD, _NEW = Value("vocabulary.old", ""), Value("vocabulary.new", "")
_CHANGED_SCRIPTS: Value[list[str]] = Value("vocabulary.changed_scripts", [])
_CHANGES: Value[list[str]] = Value("vocabulary.changes", [])
_LIST = "vocabulary-overlap"
_MEASURES = {
    "jaccard": "Shared tokens, as a share of those in either.",
    "containment": "The share of the row's tokens that the column has too.",
}


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    if _alone(tokenizers):
        return ""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        measure = widgets.segmented(
            "Measure", _MEASURE, _MEASURES, format_func=str.title, label_visibility="collapsed"
        )
        ignore_space = widgets.toggle("Ignore a leading space", _IGNORE_SPACE, width="stretch")
        inputs = (*tokenizers, ignore_space)
        overlap = last_result(
            "vocabulary.overlap", inputs, lambda: Overlap(tokenizers, ignore_space=ignore_space)
        )
        downloads(overlap.to_frame, "overlap", "vocabulary.overlap_file")
    labels = short_labels(overlap.names)
    if marked := [labels[t.name] for t in tokenizers if t.vocabulary.word_ends is not None]:
        notice(
            "info",
            f"Word ends, not starts, are marked in {', '.join(marked)}. Such tokens are compared "
            "without the mark and have no leading space, so a fair comparison ignores that space.",
        )
    _charts(overlap, measure)
    with reveal.container(_LIST):
        lines = _lists(overlap, labels)
    return (
        "from explorer.analysis.overlapping import Overlap\n\n"
        f"overlap = Overlap(tokenizers, ignore_space={ignore_space})\n"
        f"overlap.to_frame()\noverlap.intersections\n{lines}"
    )


def draw_changes(tokenizers: Sequence[Tokenizer]) -> str:
    if _alone(tokenizers):
        return ""
    versions = last_result(
        "vocabulary.versions", tuple(tokenizers), lambda: nearest(tokenizers, are_versions)
    )
    first, second = map(tokenizers.index, versions or tokenizers[:2])
    with st.container(horizontal=True):
        names = [tokenizer.name for tokenizer in tokenizers]
        old = choose_tokenizer("From", _OLD, names, first)
        new = choose_tokenizer("To", _NEW, names, second)
        pair = tokenizers[old], tokenizers[new]
        found = last_result("vocabulary.changes", pair, lambda: changes(*pair))
        scripts = listing.choose_groups("Script", found["script"], _CHANGED_SCRIPTS)
    counts = found["change"].value_counts()
    kinds = ["added", "removed", "renumbered"]
    unchanged = len(pair[0].vocabulary) - counts["removed"] - counts["renumbered"]
    for column, (kind, count) in zip(
        st.columns(4), [*counts[kinds].items(), ("unchanged", unchanged)], strict=True
    ):
        column.metric(str(kind).title(), f"{count:,}")
    if found.empty:
        notice("success", "Every id stands for the same bytes in both.")
    else:
        shown = widgets.pills(
            "Only", _CHANGES, kinds, format_func=str.title, label_visibility="collapsed"
        )
        listed = listing.among(found, change=shown, script=scripts)
        listing.show_list(listed, "changes", of=[names[old], "to", names[new]])
    return (
        "from explorer.analysis.overlapping import changes\n\n"
        f"found = changes(tokenizers[{old}], tokenizers[{new}])"
        f"{listing.among_lines(change=_CHANGES.get(), script=scripts)}"
    )


def _alone(tokenizers: Sequence[Tokenizer]) -> bool:
    if len(tokenizers) < 2:
        notice("info", "This compares vocabularies. Add a second tokenizer in the sidebar.")
    return len(tokenizers) < 2


def _charts(overlap: Overlap, measure: str) -> None:
    names = overlap.names
    pair_key, set_key = (f"vocabulary_{chart}_{id(overlap)}" for chart in ("pairs", "sets"))

    def list_tokens(inside: list[str], outside: list[str]) -> None:
        _INSIDE.set(list(inside))
        _OUTSIDE.set(outside)
        reveal.ask(_LIST)

    def list_pair(point: dict[str, Any]) -> None:
        list_tokens([names[point["row"]], names[point["column"]]], [])

    def list_intersection(point: dict[str, Any]) -> None:
        members = overlap.intersections["members"][point["rank"]]
        list_tokens(members, [name for name in names if name not in members])

    heat_map, intersections = last_result(
        "vocabulary.overlap_charts",
        (overlap, measure),
        lambda: (charts.heat_map(overlap, measure), charts.intersections_chart(overlap)),
    )
    # Side by side where both fit, which columns would not check.
    widths: list[Any] = [400, 520] if len(names) <= 5 else ["stretch"] * 2
    with st.container(horizontal=len(names) <= 5, gap="medium"):
        left, right = (st.container(width=width) for width in widths)
    with left:
        caption(_MEASURES[measure])
        show_chart(heat_map, pair_key, f"overlap-{measure}", list_pair, width="stretch")
    with right:
        caption("Tokens in exactly the dotted vocabularies. Click either chart to list them.")
        show_chart(
            intersections, set_key, "overlap-intersections", list_intersection, width="stretch"
        )


def _lists(overlap: Overlap, labels: dict[str, str]) -> str:
    def choose(label: str, value: Value[list[str]], first: list[str]) -> list[str]:
        """`first` stands in until one is chosen, and once all that were chosen have gone."""
        known = [name for name in value.get() if name in overlap.names]
        shown = Derived(value.key, known or (first if value.get() else []), value.set)
        return widgets.multiselect(label, shown, overlap.names, format_func=labels.__getitem__)

    with (row := st.container(horizontal=True)):
        inside = choose("In all of", _INSIDE, overlap.names[:2])
        outside = choose("In none of", _OUTSIDE, [])
    if not inside:
        caption("Choose a vocabulary under “In all of” to list its tokens.")
        return ""
    with row:
        found = last_result(
            "vocabulary.shared",
            (overlap, *inside, None, *outside),
            lambda: overlap.tokens(inside, outside),
        )
        scripts = listing.choose_groups("Script", found["script"], _SHARED_SCRIPTS)
    counts = found["script"].value_counts().head(10)
    caption(" · ".join(f"{script} {count:,}" for script, count in counts.items() if count))
    ids = {f"id in {name}": f"Id in {labels[name]}" for name in inside}
    listing.show_list(
        listing.among(found, script=scripts), "shared", "", [labels[name] for name in inside], **ids
    )
    named = (
        "[" + ", ".join(f"overlap.names[{overlap.names.index(name)}]" for name in side) + "]"
        for side in (inside, outside)
    )
    return f"found = overlap.tokens({', '.join(named)}){listing.among_lines(script=scripts)}"
