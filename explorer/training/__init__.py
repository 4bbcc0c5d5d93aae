"""Training tokenizers with the libraries' own trainers."""

from explorer.training.kinds import KINDS
from explorer.training.splitting import split
from explorer.training.sweeping import Sweep, score, sweep
from explorer.training.trainer import train

__all__ = ["KINDS", "Sweep", "score", "split", "sweep", "train"]
