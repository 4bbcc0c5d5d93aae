"""A progress bar on standard error, for terminals and notebooks."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from explorer.errors import ExplorerError

Progress = Callable[[int, int | None], None]
"""Called with how much is done, and the total if it is known. Raising from it stops the work."""
DownloadProgress = Callable[[str, int, int | None], None]
"""The same, after the name of the file that is coming down."""


@contextmanager
def progress_bar(what: str, unit: str = "B") -> Iterator[Progress]:
    """It appears once work has taken a second, and never in a pipe or a log."""
    if "ipykernel" not in sys.modules and not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from tqdm.auto import tqdm

    with tqdm(desc=what, unit=unit, unit_scale=True, delay=1, leave=False) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def reporting(
    progress: Progress | bool | None, what: str, unit: str = "B"
) -> AbstractContextManager[Progress]:
    """What a `progress=` argument asks for: its own function, a bar, or with `False` nothing."""
    if progress is None or progress is True:
        return progress_bar(what, unit)
    if progress is not False and not callable(progress):
        raise ExplorerError("progress must be True, False, or a function of done and total.")
    return nullcontext(progress or (lambda done, total: None))
