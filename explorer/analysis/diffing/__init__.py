"""Did a conversion or an upgrade change anything?"""

from explorer.analysis.diffing.result import Change, Diff, Difference
from explorer.analysis.diffing.search import diff

__all__ = ["Change", "Diff", "Difference", "diff"]
