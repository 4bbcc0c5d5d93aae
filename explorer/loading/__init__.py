"""From a spec to a tokenizer: spec -> files -> format -> backend."""

from explorer.loading.lingua import build_tokenizer
from explorer.loading.loader import Spec, Specs, load, load_all

__all__ = ["Spec", "Specs", "build_tokenizer", "load", "load_all"]
