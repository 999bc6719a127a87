"""WIP."""
from contextlib import nullcontext
from typing import Any
def between_steps(root: Any, canvas: Any) -> Any:
    return nullcontext()
