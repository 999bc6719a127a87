"""Python objects that each own one row of a table, with checked properties that rewrite the row."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

import numpy as np

from pxengine.core.errors import suggest
from pxengine.core.field import Field
from pxengine.gpu.table import Table


class SlotTable(Table):
    """A table whose rows are claimed and given back one at a time. Row 0 is never handed out."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        super().__init__(dtype)
        self.reserve(1)
        self.free: list[int] = []

    def claim(self) -> int:
        if self.free:
            return self.free.pop()
        self.reserve(self.used + 1)
        return self.used - 1


class Record:
    """Owns a row of `px_table` for as long as it lives. Subclasses declare `Field`s and say how to `px_pack` them."""

    __slots__ = ("__weakref__", "px_slot", "px_values")
    px_table: ClassVar[SlotTable]
    px_fields: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        cls.px_fields = {name: field for name in dir(cls) if isinstance(field := getattr(cls, name), Field)}

    def __init__(self, **values: Any) -> None:
        self.px_slot = 0
        for name in values:
            if name not in self.px_fields:
                raise TypeError(f"{type(self).__name__} has no property {name!r}{suggest(name, self.px_fields)}")
        self.px_values = {name: self.px_fields[name].clean(name, value) for name, value in values.items()}
        self.px_slot = self.px_table.claim()
        self.px_write()

    def __del__(self) -> None:
        if self.px_slot:
            self.px_table.free.append(self.px_slot)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self.px_values), ()  # a copy or a pickle claims a row of its own

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.px_values.items())})"

    def px_pack(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def px_field_changed(self, name: str) -> None:
        self.px_write()

    def px_write(self) -> None:
        self.px_table.data[self.px_slot] = self.px_pack()
        self.px_table.marks.flags[self.px_slot] = 1
