"""The hooks through which values draw themselves. Only here does an import point up, to `views`."""

from typing import ClassVar


class Drawable:
    drawn_by: ClassVar[str] = "descriptions"
    """The module of `views` whose `parts(value)` says what a notebook shows."""

    def _repr_html_(self) -> str:
        from explorer.views.notebook import to_html

        return to_html(self)


class TokenDrawable(Drawable):
    """A value that the token view can show."""

    def to_html(self) -> str:
        """One self-contained page that works offline, hover included."""
        from explorer.views.tokens.html import page_html

        return page_html(self)

    def to_svg(self, width: int = 720) -> str:
        """A still picture of the tokens, for papers and slides."""
        from explorer.views.tokens.svg import to_svg

        return to_svg(self, width)

    def _repr_html_(self) -> str:
        from explorer.views.tokens.html import embedded_html

        return embedded_html(self)


class LiveDrawable(TokenDrawable):
    """A value whose text can be edited in a notebook while a kernel runs."""

    def _ipython_display_(self) -> None:
        from explorer.views.tokens.widget import show

        show(self)
