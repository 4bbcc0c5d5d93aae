"""See what tokenizers really do, several at once.

>>> import explorer
>>> explorer.load("bytes").encode("Hi")
[72, 105]
"""

import lazy_loader

# The names are listed in `__init__.pyi`, and imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = "0.2.0"
