"""Importing many modules at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Spare the collector from going through the new classes and functions several times, only to free none."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            if not gc.get_freeze_count():  # or we would thaw what the program has frozen
                gc.freeze()
                gc.unfreeze()  # into the oldest generation
            gc.enable()
