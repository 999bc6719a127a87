"""The loops that run for each node, glyph and quad. Cython compiles these files; they also run as they are."""

from pxengine.kernel import loading

compiled = loading.use_compiled()
if compiled:  # compiled modules share C globals, so one folder hides all of the plain files or none
    __path__.insert(0, str(loading.BUILT))
