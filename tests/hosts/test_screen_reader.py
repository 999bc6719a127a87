"""A real screen reader's library works a window, on a D-Bus and an X server of the test's own."""

import subprocess
import sys

from tests.support import needs, program, unavailable, xvfb

GAME = """
import pxengine as px
canvas = px.PxCanvas2D(300, 300)
def say(*words):
    print(*words, flush=True)
menu = px.PxMenu({"Use": lambda: say("used"), "Drop": None})
start = px.PxButton(px.tr("Start"), on_click=lambda: say("started") or volume.focus())
volume = px.PxSlider(40, max=100, step=5, on_change=lambda value: say("volume", value))
more = px.PxButton("More", on_click=lambda: menu.open(at=more))
canvas.root.add(px.PxColumn(
    px.PxLabel("Main menu"), start, px.PxRow(px.PxLabel("Volume"), volume), px.PxCheckbox("Music", checked=True),
    px.PxTextField("Aria", accessible_name="Name"), more, px.PxButton("Quit", on_click=lambda: app.stop()),
))
app = px.PxApp(canvas, "Game", screen_reader=True, redraw="on-change", max_fps=30)
app.window
canvas.update(0)
say("idle", len(canvas.px_frame.posted))
app.run()
"""

READER = """
import subprocess, sys, time
from gi.repository import Gio, GLib
game = subprocess.Popen([sys.argv[1], "-c", sys.argv[2]], stdout=subprocess.PIPE, text=True)
try:
    print(game.stdout.readline().strip())
    Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
        "org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set",
        GLib.Variant("(ssv)", ("org.a11y.Status", "IsEnabled", GLib.Variant("b", True))), None, 0, -1, None)
    import pyatspi
    heard = []
    pyatspi.Registry.registerEventListener(
        lambda event: event.detail1 and heard.append(event.source.name), "object:state-changed:focused")

    def until(find):
        deadline = time.monotonic() + 60
        while not (found := find()):
            assert time.monotonic() < deadline, heard
            while GLib.MainContext.default().iteration(False):
                pass
            time.sleep(0.05)
        return found

    def get(name, role):
        desktop = pyatspi.Registry.getDesktop(0)
        return until(lambda: pyatspi.findDescendant(desktop, lambda x: (x.name, x.getRoleName()) == (name, role)))

    window = get("Start", "push button").parent
    print([(each.name, each.getRoleName()) for each in window])
    checked = get("Music", "check box").getState().contains(pyatspi.STATE_CHECKED)
    print(checked, get("Name", "entry").queryText().getText(0, -1))
    get("Start", "push button").queryComponent().grabFocus()
    until(lambda: heard[-1:] == ["Start"])
    get("Start", "push button").queryAction().doAction(0)
    until(lambda: heard[-1:] == ["Volume"])
    slider = get("Volume", "slider").queryValue()
    slider.currentValue = 76
    until(lambda: slider.currentValue == 75)
    get("More", "push button").queryAction().doAction(0)
    until(lambda: heard[-1:] == ["Use"])
    get("Use", "menu item").queryAction().doAction(0)
    until(lambda: heard[-1:] == ["More"])
    get("Quit", "push button").queryAction().doAction(0)
    print(game.communicate(timeout=60)[0].split(), game.returncode)
finally:
    game.kill()
"""


def test_a_reader_reads_a_menu_follows_the_focus_and_works_it(tmp_path):
    needs("accesskit")
    system_python, session = "/usr/bin/python3", program("dbus-run-session")
    if subprocess.run([program(system_python), "-c", "import gi; gi.require_version('Atspi', '2.0')"]).returncode:
        unavailable("python3-pyatspi is not installed; .ci/run names its package")
    with xvfb(400, 400) as environment:
        own = {name: value for name, value in environment.items() if not name.startswith(("AT_SPI", "DBUS_"))}
        own |= {"XDG_RUNTIME_DIR": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "GSETTINGS_BACKEND": "memory"}
        command = [session, "--", system_python, "-c", READER, sys.executable, GAME]
        with open(tmp_path / "out", "w") as out, open(tmp_path / "errors", "w") as errors:  # daemons would hold a pipe
            subprocess.run(command, env=own, stdout=out, stderr=errors, timeout=240)
    lines = [line for line in (tmp_path / "out").read_text().splitlines() if not line.startswith("SpiRegistry")]
    assert lines == [
        "idle 0",
        "[('Main menu', 'label'), ('Start', 'push button'), ('Volume', 'label'), ('Volume', 'slider'), "
        "('Music', 'check box'), ('Name', 'entry'), ('More', 'push button'), ('Quit', 'push button')]",
        "True Aria",
        "['started', 'volume', '75', 'used'] 0",
    ], (tmp_path / "errors").read_text()
