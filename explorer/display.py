"""The hook through which values draw themselves in a notebook."""

from typing import Any, ClassVar


class Drawable:
    """The one place where an import points up: `views` is loaded only when a notebook asks."""

    drawn_by: ClassVar[str]
    """The module of `views` whose `parts(value)` says what to show."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from explorer.views.notebook import mimebundle

        return mimebundle(self)


class TokenDrawable(Drawable):
    """A value that the token view can show."""

    def to_html(self) -> str:
        """One self-contained page that works offline, hover included."""
        from explorer.views.token_view import page_html

        return page_html(self)
