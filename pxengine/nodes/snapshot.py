"""The arrays that properties of many nodes read back as."""

from __future__ import annotations

from typing import Any

import numpy as np

from pxengine.core.arrays import Array


def frozen(array: Array) -> Array:
    """A read-only copy, so that writing to an element fails loudly rather than doing nothing."""
    array = array.view(_Snapshot).copy()
    array.flags.writeable = False
    return array


class _Snapshot(np.ndarray[Any, Any]):
    """Read-only, yet `nodes.position += step` works: it makes a new array, which the property then takes."""

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **keywords: Any) -> Any:
        out = keywords.pop("out", ())
        if out and not any(isinstance(o, _Snapshot) and not o.flags.writeable for o in out):
            keywords["out"] = tuple(np.asarray(o) for o in out)
        elif out and self.base is not None and isinstance(self.base, _Snapshot):
            raise ValueError("assignment destination is read-only; copy the array, change it, and assign it back")
        return getattr(ufunc, method)(*(np.asarray(i) if isinstance(i, _Snapshot) else i for i in inputs), **keywords)
