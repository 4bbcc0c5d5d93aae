from .kinds import KINDS as KINDS
from .splitting import split as split
from .sweeping import Sweep as Sweep
from .sweeping import score as score
from .sweeping import sweep as sweep
from .trainer import train as train
