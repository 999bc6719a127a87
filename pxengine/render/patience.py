"""How much of its work a draw may leave to later frames."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum


class Patience(IntEnum):
    PLAY = 0  # in a window: many new fields are spread over frames
    OFFSCREEN = 1  # every field is made at once
    STILL = 2  # and the picture owes nothing to earlier ones: no text counts as zooming


PATIENCE = ContextVar("patience", default=Patience.PLAY)


@contextmanager
def at_least(patience: Patience) -> Iterator[None]:
    token = PATIENCE.set(max(patience, PATIENCE.get()))
    try:
        yield
    finally:
        PATIENCE.reset(token)
