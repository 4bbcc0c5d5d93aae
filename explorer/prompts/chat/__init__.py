"""A conversation as the ids that a chat model is given, and those that it learns from."""

import lazy_loader

# The names are listed in `__init__.pyi`, and imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
