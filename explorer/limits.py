"""Every limit on input."""

from explorer.errors import ExplorerError

MB = 1_000_000

VIEW_CHARACTERS = 2_000_000
PICTURE_CHARACTERS = 20_000
TRACE_CHARACTERS = 100_000
TOKENIZERS = 12
TOKENIZER_FILE_BYTES = 200 * MB
CORPUS_UPLOAD_BYTES = 1000 * MB
CORPUS_GROUPS = 1_000
DOCUMENT_BYTES = 100 * MB
TRAINED_VOCABULARY = 1_000_000
TRAINING_SECONDS = 12 * 3600
TRAINING_MEMORY_BYTES = 16_000 * MB
DIFF_UPLOAD_BYTES = 50 * MB
CACHED_TOKENIZERS = 16
LINK_CHARACTERS = 7_500
TEMPLATE_SECONDS = 3
TEMPLATE_MEMORY_BYTES = 1000 * MB
CHAT_CHARACTERS = 2_000_000
PADDED_TOKENS = 1_000_000
SEARCH_CHARACTERS = 1_000
SEARCH_SECONDS = 2
SAFETENSORS_HEADER_BYTES = 25 * MB
UNDO_STEPS = 20
CLOSED_TAB_SECONDS = 120
OWN_CLOSED_TAB_SECONDS = 12 * 3600


def check(amount: int, limit: int, what: str, unit: str, remedy: str) -> None:
    """Refuse an amount past its limit, naming both."""
    if amount > limit:
        raise ExplorerError(f"{what} has {amount:,} {unit}; the limit is {limit:,}. {remedy}")
