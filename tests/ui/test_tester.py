"""`PxTester`."""

import pytest

import pxengine as px
from tests.ui.widgets.driving import stage


@pytest.fixture
def form():
    rows = [px.PxButton(f"Slot {number}", on_click=lambda number=number: log.append(number)) for number in range(30)]
    log, panel = [], px.PxPanel(
        px.PxRow(px.PxLabel("Volume"), px.PxSlider(0.5)),
        px.PxRow(px.PxLabel("Name"), px.PxTextField()),
        px.PxButton("Continue", disabled=True),
        px.PxButton("Secret", visible=False),
        px.PxScrollView(rows, height=100),
    )  # fmt: skip
    canvas = stage(panel)
    return px.PxTester(canvas), canvas, log


def test_it_finds_scrolls_clicks_and_types(form):
    ui, _, log = form
    ui.click("Slot 27"), ui.click("Slot 2"), ui.click("Name"), ui.type("Ari"), ui.click("Name"), ui.type("a")
    ui.drag("Volume", (500, 0))
    assert (log, ui.get("Name").text, ui.get("Volume", role="slider").value) == ([27, 2], "Aria", 1)
    assert isinstance(ui.get("Volume", role="text"), px.PxLabel) and len(ui.get_all(role="button")) == 31
    assert str(ui).splitlines()[:3] == ["text 'Volume'", "slider 'Volume' = 1 (focused)", "text 'Name'"]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda ui: ui.click("Volum"), "did you mean 'Volume'"),
        (lambda ui: ui.get("Secret"), "no thing named 'Secret'"),
        (lambda ui: ui.get(role="button"), "more than one button"),
        (lambda ui: ui.click("Continue"), "is disabled"),
        (lambda ui: ui.type("a"), "nothing took"),
    ],
)
def test_a_failure_gives_its_cause_and_lists_what_is_there(form, act, cause):
    with pytest.raises(px.PxTesterError, match=rf"(?s){cause}.*slider 'Volume' = 0.5.*button 'Continue' \(disabled\)"):
        act(form[0])


def test_it_can_t_reach_what_a_player_couldn_t(form):
    ui, canvas, log = form
    px.PxDialog("Sure?", buttons=["Slot 1"], on_close=log.append).open(canvas)
    with pytest.raises(px.PxTesterError, match="out of reach"):
        ui.click("Slot 0")
    ui.click("Slot 1")
    canvas.root.add(px.PxRectNode(dock="fill", interactive=True))
    with pytest.raises(px.PxTesterError, match="finds <PxRectNode>"):
        ui.click("Slot 1")
    assert log == ["Slot 1"]
