from .analysis.auditing import audit as audit
from .analysis.comparison import Comparison as Comparison
from .analysis.comparison import compare as compare
from .analysis.diffing import diff as diff
from .analysis.embeddings import undertrained as undertrained
from .analysis.overlapping import overlap as overlap
from .core.tokenization import Tokenization as Tokenization
from .core.tokenizer import Tokenizer as Tokenizer
from .core.vocabulary import Vocabulary as Vocabulary
from .corpus import measure as measure
from .corpus import robustness as robustness
from .corpus import score_boundaries as score_boundaries
from .errors import ExplorerError as ExplorerError
from .loading import build_tokenizer as build_tokenizer
from .loading import load as load
from .prompts.canary.dialog import encode_dialog as encode_dialog
from .prompts.canary.manifest import encode_manifest_row as encode_manifest_row
from .prompts.canary.manifest_check import check_manifest as check_manifest
from .prompts.canary.transcript import decode_output as decode_output
from .prompts.chat import encode_chat as encode_chat
from .prompts.chat_data.measuring import measure_chats as measure_chats
from .training import extend as extend
from .training import id_map as id_map
from .training import prune as prune
from .training import train as train

__version__: str
