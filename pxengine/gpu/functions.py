"""The GL functions that the engine calls, bound to whichever context a host supplies."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from pxengine.core.errors import PxError
from pxengine.gpu.constants import Constants
from pxengine.gpu.system import PROTOTYPE

Loader: TypeAlias = Callable[[str], int | None]

_TYPES: dict[str, Any] = {"v": None, "i": ctypes.c_int, "f": ctypes.c_float, "p": ctypes.c_void_p, "s": ctypes.c_char_p}
_TYPES |= {"d": ctypes.c_double, "b": ctypes.c_bool}
# The result, then the arguments. These may take long, or have floats or addresses to convert.
_SIGNATURES = {
    "glBlitFramebuffer": "v iiiiiiiiii", "glBufferData": "v ippi", "glClear": "v i", "glClearColor": "v ffff",
    "glCompileShader": "v i", "glDrawElements": "v iiip", "glFinish": "v ", "glGenerateMipmap": "v i",
    "glGetString": "s i", "glLinkProgram": "v i", "glMapBufferRange": "p ippi", "glMultiDrawElements": "v ipipi",
    "glPixelTransferf": "v if", "glReadPixels": "v iiiiiip",
    "glSamplerParameterf": "v iif", "glTexImage2D": "v iiiiiiiip", "glTexImage3D": "v iiiiiiiiip",
    "glTexSubImage2D": "v iiiiiiiip", "glTexSubImage3D": "v iiiiiiiiiip",
    "glClearDepth": "v d", "glDepthRange": "v dd", "glDrawElementsInstanced": "v iiipi",
    "glVertexAttribPointer": "v iiiiip", "glUnmapBuffer": "b i",
    **{f"glUniform{count}{kind}": "v i" + kind * count for count in (1, 2, 3, 4) for kind in "if"},
}  # fmt: skip
# The class of a library's own functions takes any arguments, which on Windows no prototype does.
if sys.platform == "win32":
    _UNTYPED: Any = type(ctypes.windll.kernel32.GetTickCount)
else:
    _UNTYPED: Any = type(ctypes.pythonapi.Py_IsInitialized)


class Functions(Constants):
    """`gl.glClear(gl.GL_COLOR_BUFFER_BIT)`. No call looks for errors, which would take the host's from it.

    A function that has no signature above takes only Python ints, bytes and ctypes arrays. Those go to C as they are
    and, but for Windows, with the GIL held, since converting and releasing would cost more than the call.
    """

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("gl"):
            raise AttributeError(name)
        if not (address := self._loader(name)):
            raise PxError(f"pxengine needs OpenGL 3.3, but the current context has no {name}")
        if name in _SIGNATURES:
            function = PROTOTYPE(*(_TYPES[code] for code in _SIGNATURES[name].replace(" ", "")))(address)
        else:
            function = _UNTYPED(address)
            function.restype = ctypes.c_bool if name.startswith("glIs") else ctypes.c_int
        setattr(self, name, function)
        return function
