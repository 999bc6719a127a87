"""Python objects that each own one row of a table, with checked properties that rewrite the row."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

import numpy as np

from pxengine.core.errors import suggest
from pxengine.core.field import Field as Field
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
    """Owns a row of `_table` for as long as it lives. Subclasses declare `Field`s and say how to `_pack` them."""

    __slots__ = ("__weakref__", "_slot", "_values")
    _table: ClassVar[SlotTable]
    _fields: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        cls._fields = {name: field for name in dir(cls) if isinstance(field := getattr(cls, name), Field)}

    def __init__(self, **values: Any) -> None:
        self._slot = 0
        for name in values:
            if name not in self._fields:
                raise TypeError(f"{type(self).__name__} has no property {name!r}{suggest(name, self._fields)}")
        self._values = {name: self._fields[name].clean(name, value) for name, value in values.items()}
        self._slot = self._table.claim()
        self._write()

    def __del__(self) -> None:
        if self._slot:
            self._table.free.append(self._slot)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._values), ()  # a copy or a pickle claims a row of its own

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._values.items())})"

    def _pack(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def _field_changed(self, name: str) -> None:
        self._write()

    def _write(self) -> None:
        self._table.data[self._slot] = self._pack()
        self._table.marks.flags[self._slot] = 1
