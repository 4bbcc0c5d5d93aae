"""The one owner of what the app remembers. Nothing outside it touches `st.session_state`.

A browser tab has a workspace, which outlasts Streamlit's sessions. Pages declare what they keep
in it (`Value`, `Held`, `Job`) and draw their controls from it (`widgets`).
"""

from explorer.ui.session.history import overwrite
from explorer.ui.session.jobs import Job
from explorer.ui.session.uploads import Uploads
from explorer.ui.session.values import Derived, Held, Value, between, last_result, one_of

__all__ = [
    "Derived",
    "Held",
    "Job",
    "Uploads",
    "Value",
    "between",
    "last_result",
    "one_of",
    "overwrite",
]
