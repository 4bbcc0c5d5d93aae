"""From a spec to a tokenizer: spec -> files -> format -> backend."""

from explorer.loading.lingua import build_tokenizer
from explorer.loading.loader import Spec, load, load_all

__all__ = ["Spec", "build_tokenizer", "load", "load_all"]
