import os

import pytest
from hypothesis import HealthCheck, settings

from pxengine.core.errors import forget_warnings

os.environ.pop("DISPLAY", None)  # tests draw headless; those that need a window start their own X server

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def fresh_warnings():
    forget_warnings()
