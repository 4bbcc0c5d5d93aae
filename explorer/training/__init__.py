"""Training tokenizers with the libraries' own trainers."""

from typing import TYPE_CHECKING

from explorer.lazy import lazily
from explorer.training.kinds import KINDS

if TYPE_CHECKING:
    from explorer.training.splitting import split
    from explorer.training.sweeping import Sweep, score, sweep
    from explorer.training.trainer import train

__all__ = ["KINDS", "Sweep", "score", "split", "sweep", "train"]
# The worker imports this package for one trainer, and training waits until it has.
_HOMES = {"split": "splitting", "train": "trainer"} | dict.fromkeys(
    ("Sweep", "score", "sweep"), "sweeping"
)
__getattr__ = lazily(__name__, _HOMES)
