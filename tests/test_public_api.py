"""Programs written against a release keep working, and the reference says what they may use."""

import re
import sys

import pytest

import pxengine as px
from tests.support import ROOT

sys.path.insert(0, str(ROOT / "tools"))

from manual import api, reference

PINNED = set(reference.PINS.read_text(encoding="utf-8").splitlines())


@pytest.fixture(scope="module")
def present():
    return {*api.pins(), *api.flags()}


def extended(pin, present):
    """Whether a signature has only gained optional arguments at its end, or a default for its last."""
    head, bracket, tail = pin.rpartition(")")
    longer = re.compile(re.escape(head) + r"(=\.\.\.)?(, (\*|\*\*\w+|\w+=[^,]+))+" + re.escape(bracket + tail))
    return any(map(longer.fullmatch, present))


def test_nothing_pinned_has_gone_or_changed(present):
    """If every old call still works after some other change, delete the old line by hand."""
    assert sorted(pin for pin in PINNED - present if not extended(pin, present)) == []
    assert not extended("f(a=1) method", {"f(a=1, *, b) method", "f(a=2, b=0) method", "f(b=0, a=1) method"})


def test_everything_public_is_pinned(present):
    assert sorted(present - PINNED) == [], "run tools/manual/reference.py --pin"


def test_pins_notice_a_changed_default_a_lost_setter_and_a_lost_flag(monkeypatch):
    monkeypatch.setattr(px.PxCanvas2D.attach, "__kwdefaults__", {"controllers": False})
    monkeypatch.setattr(px.PxCanvas2D, "size", property(px.PxCanvas2D.size.fget))
    monkeypatch.delitem(api.cli.COMMANDS, "view")
    lost = PINNED - {*api.pins(), *api.flags()}
    assert {"PxCanvas2D.attach(window, *, controllers=True) method", "PxCanvas2D.size settable"} < lost
    assert "pxengine view --screenshot" in lost


def test_the_reference_is_up_to_date():
    written = {path.name: path.read_text(encoding="utf-8") for path in reference.FOLDER.iterdir()}
    assert written == reference.pages(), "run tools/manual/reference.py"


def test_every_member_is_described():
    """By its own docstring, or by name in its class's."""
    bare = [
        f"{name}.{member.name}"
        for name, kind in api.PUBLIC.items()
        if isinstance(kind, type) and kind is not px.PxSpan  # docs/markup.md tabulates its fields
        for member in api.members(kind)
        if not (member.doc or member.name[0] == "_" or f"`{member.name}`" in kind.__doc__)
    ]
    assert bare == []
