"""What changes to a text cost and lose."""

from typing import Any

from explorer.corpus.changing.changes import CHANGES, check_changes
from explorer.corpus.changing.result import Robustness
from explorer.corpus.measures import check_measure
from explorer.views.corpus import cell_chart, scope
from explorer.views.report import remarks, verdict


def parts(result: Robustness) -> list[Any]:
    charts = [changes_chart(result, measure=measure) for measure in result.main_measures]
    return [verdict(result), *result.failures.values(), *charts, "\n".join(remarks(result)[1:])]


def changes_chart(
    result: Robustness,
    group: str | None = None,
    change: str | None = None,
    measure: str = "token_ratio",
) -> Any:
    """Changes by tokenizers, for one group or for all. Given a `change`, its groups instead."""
    measure = check_measure(measure, result.measures)
    if change is None:
        return cell_chart(result, result.by_change(group), "change", measure, scope(result, group))
    frame, label = result.to_frame(), CHANGES[check_changes(change)[0]].label
    return cell_chart(result, frame[frame["change"] == change], "group", measure, label)
