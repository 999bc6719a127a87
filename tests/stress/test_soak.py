"""A short run of tools/soak.py. Memory is too noisy over so few frames, so this asserts the counts."""

import importlib.util

import pytest

import pxengine as px
from tests.support import ROOT

spec = importlib.util.spec_from_file_location("soak", ROOT / "tools" / "soak.py")
soak = importlib.util.module_from_spec(spec)
spec.loader.exec_module(soak)

COUNTS = {"nodes", "trees", "materials", "fonts", "images", "GL objects"}


def grown_counts(samples):
    taken = [sample for _, sample in soak.soak(16 * samples, samples)]
    return soak.grown([{name: sample[name] for name in COUNTS} for sample in taken]).keys()


def test_counts_stay_flat():
    assert not grown_counts(8)


@pytest.mark.parametrize(("kind", "counts"), [(px.PxImageNode, {"nodes", "images"}), (px.PxOffscreen, {"GL objects"})])
def test_a_leak_is_noticed(kind, counts, monkeypatch):
    kept, make = [], kind.__init__
    monkeypatch.setattr(kind, "__init__", lambda self, *args, **named: make(self, *args, **named) or kept.append(self))
    monkeypatch.setattr(px.PxOffscreen, "close", lambda self: None)
    assert grown_counts(2) >= counts
