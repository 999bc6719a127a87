"""MSDF text and UI rendering for Python games. `__all__` is the whole public API; `__init__.pyi` lists it."""

import lazy_loader as _lazy

from pxengine.core.importing import importing as _importing

__version__ = "0.1.0"

_load, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
__getattr__ = _importing()(_load)
