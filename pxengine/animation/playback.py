"""WIP."""
from typing import Any
def advance(root: Any, dt: float) -> None:
    pass
