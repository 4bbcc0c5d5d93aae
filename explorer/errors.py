"""The one exception that input can cause."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ExplorerError(Exception):
    """A failure caused by input. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. Our own frames would bury the message."""
        return [f"{type(self).__name__}: {self}"]


class OfflineError(ExplorerError):
    """A download was needed, and its host could not be reached."""


class TokenError(ExplorerError):
    """The Hub does not accept the user's token."""


class OptionError(ExplorerError):
    """The files leave open something that changes the ids, so `load` needs an option."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices


class FieldError(ExplorerError):
    """A table lacks the field that was asked for."""

    fields: Sequence[str] = ()
    """Those that hold text, the likeliest first."""


@contextmanager
def explained(problem: str, remedy: str) -> Iterator[None]:
    """Turn whatever a library raises, Rust panics included, into an `ExplorerError`."""
    try:
        yield
    except ExplorerError:
        raise
    except BaseException as error:
        # Each Rust extension defines its own PanicException, and none exports it.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
        raise ExplorerError(f"{problem} ({cause}). {remedy}") from error
