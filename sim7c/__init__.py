"""Monte Carlo simulation and balancing for The 7th Continent. docs/api.md describes the public names.

`__init__.pyi` lists those names. Each is imported when it is first used, so that a command loads only the libraries
that it needs.
"""

import lazy_loader

# This import comes first, so that it notes the state of the source files before any of them is imported.
from sim7c import sources  # noqa: F401

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
