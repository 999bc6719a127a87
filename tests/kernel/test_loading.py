import os
import sys

import pxengine as px
from tests.support import ROOT, unavailable


def test_the_kernel_under_test_is_the_one_asked_for():
    from pxengine.kernel import store

    assert store.__file__.endswith(".py") != px.compiled
    if os.environ.get("PXENGINE_KERNEL") == "python":
        assert px.compiled is False
    elif not px.compiled:
        unavailable(f"the kernel could not be compiled; {sys.executable} {ROOT / 'tools/dev.py'} build says why")
