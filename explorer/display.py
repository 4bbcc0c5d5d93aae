"""The hook through which values draw themselves in a notebook."""

from typing import Any


class Drawable:
    """The one place where an import points up: `views` is loaded only when a notebook asks."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from explorer.views.notebook import mimebundle

        return mimebundle(self)
