"""Where tokens are cut, with the true boundaries drawn over them."""

from itertools import pairwise
from typing import Any

from markupsafe import Markup

from explorer.corpus.boundaries.scores import BoundaryScores
from explorer.corpus.boundaries.tallies import Example
from explorer.views import printed
from explorer.views.palette import short_labels
from explorer.views.report import verdict
from explorer.views.tables import visible

_SHOWN_IN_A_NOTEBOOK = 6
_STYLE = Markup("""<style>
.te-cuts { display: flex; flex-wrap: wrap; gap: 4px 28px; margin: 4px 0 8px }
.te-cuts.te-lines { flex-direction: column; overflow-x: auto }
.te-cuts > div { padding-top: 13px; white-space: pre }
.te-cuts bdi { font: 16px/1.6 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
.te-cuts.te-lines bdi { font-size: 14px }
.te-cuts small { opacity: .65; margin-left: 8px }
.te-cuts bdi > span { background: #4c78d92e; border-radius: 3px; padding: 2px 0 }
.te-cuts bdi > span:nth-child(even) { background: #d9b42647 }
.te-cuts i { position: relative; font-style: normal }
.te-cuts i::before { content: "▼"; position: absolute; top: -13px; left: -6px; width: 12px;
  font: 11px/12px sans-serif; text-align: center; color: #2fa58a }
.te-cuts i.te-missed::before { content: "✕"; color: #e0595b; font-weight: bold }
.te-cuts i.te-missed::after { content: ""; position: absolute; top: 0; bottom: 0; left: -1px;
  border-left: 2px dotted #e0595b }
</style>""")
KEY = "Each shade is a token. ▼ is a true boundary that is cut, and ✕ one that is missed."


def parts(scores: BoundaryScores) -> list[Any]:
    from explorer.views.corpus import heat_map

    table = printed.long_frame(scores, ["words", *scores.main_measures])
    by_group = [heat_map(scores)] if len(scores.groups) > 1 else []
    worst = [
        part
        for name, label in short_labels(scores.names).items()
        if (examples := scores.examples(name)[:_SHOWN_IN_A_NOTEBOOK])
        for part in (f"The worst for {label}:", drawn(scores, examples))
    ]
    notes = "\n".join([KEY, printed.INTERVAL_NOTE, *scores.notes])
    return [verdict(scores), *scores.failures.values(), table, *by_group, *worst, notes]


def drawn(scores: BoundaryScores, examples: list[tuple[str, Example]]) -> Markup:
    """HTML that needs no script."""
    has_groups = len({group for group, _ in examples}) > 1
    are_lines = scores.against == "code" and any(each.boundaries for _, each in examples)
    items = (
        Markup("<div><bdi>{}</bdi><small>{}</small></div>").format(
            _tokens(each), group if has_groups else ""
        )
        for group, each in examples
    )
    kind = "te-cuts te-lines" if are_lines else "te-cuts"
    return _STYLE + Markup('<div class="{}">{}</div>').format(kind, Markup().join(items))


def _tokens(example: Example) -> Markup:
    def character(place: int) -> Markup:
        shown = example.text[place]
        shown = shown if shown in " \t" else visible(shown)
        if place not in example.boundaries:
            return Markup("{}").format(shown)
        kind = "te-found" if place in example.found else "te-missed"
        return Markup('<i class="{}"></i>{}').format(kind, shown)

    return Markup().join(
        Markup("<span>{}</span>").format(Markup().join(map(character, range(start, end))))
        for start, end in pairwise((0, *example.cuts, len(example.text)))
    )
