"""From a spec to a tokenizer: spec -> source -> files -> format -> backend."""

from explorer.loading.formats.transformers import has_other_reading
from explorer.loading.lingua import build_tokenizer
from explorer.loading.loader import Spec, Specs, load, load_all, other_reading

__all__ = [
    "Spec",
    "Specs",
    "build_tokenizer",
    "has_other_reading",
    "load",
    "load_all",
    "other_reading",
]
