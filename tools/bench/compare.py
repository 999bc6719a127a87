#!/usr/bin/env python3
"""Time this checkout beside another one, and beside Dear ImGui if it is installed, and print the ratios.

Each has a process of its own. They take turns, so a busy machine slows all alike, and each keeps its lowest median.

  update   the edit, canvas.update and canvas.draw, with the draw call replaced by a function that does nothing:
           layout, the draw list and the upload remain. ImGui's is only the listing of its widgets, with no upload.
  layout   the edit, canvas.update and canvas.layout, which make no GL call.
  frame    with --draw: the whole frame, and the wait for the GPU.

A setter's time is one turn of `for node in nodes: node.name = value` over 1,000 nodes that a frame has just drawn. It
is set beside the same loop over objects with __slots__.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.peers import PEERS
from bench.report import figure, kernel_name, table
from bench.run import ROOT, font_of, installed_font
from bench.scenes import WORKLOADS

OURS, BASELINE, IMGUI = "this checkout", "baseline", "ImGui"
SCREENS = {
    "open": "drop a settings screen of 500 themed widgets, and build it again",
    "edit": "one of its labels changes width",
    "theme": "all of it changes theme",
    "type": "one key in the middle of a text area of 20,000 characters",
    "build": "drop 500 plain rects and labels in rows and columns, and build them again",
    "key": "one character comes or goes in a wrapped label of 20,000",
    "setters": "the common setters, given tuples, ints, floats and colour strings",
}
IN_IMGUI = ("open", "edit", "theme", "type")
Times = dict[str, dict[str, float]]  # seconds, by side and measure


def parse(argv: list[str] | None) -> argparse.Namespace:
    listing = "".join(f"\n  {name:<9}{summary}" for name, summary in SCREENS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"workloads:{listing}\nand those of run.py: {', '.join(WORKLOADS)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    default = [*SCREENS, "rects", "labels", "churn"]
    add("workloads", nargs="*", default=default, metavar="WORKLOAD", help=f"default: {' '.join(default)}")
    add("--baseline", type=Path, metavar="FOLDER", help="another checkout of pxengine, already built")
    add("--draw", action="store_true", help="time whole frames; on a software renderer, they are mostly its own work")
    add("--cpu", action="store_true", help="count this thread's CPU time, which other programs disturb less")
    add("--arrays", action="store_true", help="run those of run.py through PxNodeArray, not setters")
    add("--seconds", type=float, default=0.25, metavar="S", help="of each turn (default: 0.25)")
    add("--turns", type=int, default=5, metavar="N", help="default: 5")
    add("--font", type=Path, metavar="FILE", help="for those of run.py (default: DejaVu Sans, if it is installed)")
    add("--json", type=Path, metavar="FILE", help="write the times here, in seconds")
    add("--markdown", action="store_true", help="print the tables as Markdown")
    args = parser.parse_args(argv)
    if unknown := [name for name in args.workloads if name not in SCREENS | WORKLOADS]:
        parser.error(f"there is no workload called {unknown[0]!r}; --help lists them")
    if args.baseline and not (args.baseline / "pxengine" / "__init__.py").exists():
        parser.error(f"--baseline must be a checkout of pxengine, and {args.baseline} is not")
    if args.turns < 1 or not 0 <= args.seconds < 1e6:
        parser.error("--turns and --seconds must be positive")
    if args.draw and args.cpu:
        parser.error("--cpu would leave out the wait for the GPU, which --draw is for")
    args.font = args.font or installed_font() or parser.error("DejaVu Sans is not installed; name a font with --font")
    return args


def sides(workload: str, args: argparse.Namespace) -> dict[str, tuple[str, Path]]:
    """The library and the checkout of each side that runs a workload."""
    scene = WORKLOADS.get(workload)
    usual = "pxengine-arrays" if scene and args.arrays else "pxengine"
    ours = scene.peers[0] if scene and scene.peers and usual not in scene.peers else usual
    found = {OURS: (ours, ROOT)} | ({BASELINE: (ours, args.baseline.resolve())} if args.baseline else {})
    in_imgui = args.draw and not scene.peers if scene else workload in IN_IMGUI
    return found | ({IMGUI: ("imgui", ROOT)} if in_imgui and find_spec(PEERS["imgui"].needs) else {})


def answer(side: str, process: subprocess.Popen[str]) -> dict[str, Any]:
    for line in process.stdout or ():
        if line.startswith('{"'):  # a library may print too
            return dict(json.loads(line))
    sys.exit(f"error: {side} failed; its message is above")


def measure(workload: str, args: argparse.Namespace, about: dict[str, Any]) -> Times:
    if (font := font_of(workload, args.font) if workload in WORKLOADS else args.font) is None:
        sys.exit(f"error: {workload} needs {WORKLOADS[workload].font}, which is not installed")
    with ExitStack() as stack:
        processes = {}
        for side, (library, checkout) in sides(workload, args).items():
            options = {"library": library, "workload": workload, "font": str(font.resolve())}
            options |= {name: getattr(args, name) for name in ("seconds", "draw", "cpu")}
            command = [sys.executable, "-P", "-m", "bench.turns", json.dumps(options)]
            env = os.environ | {"PYTHONPATH": os.pathsep.join([str(checkout), str(ROOT / "tools")])}
            process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            processes[side] = stack.enter_context(process)
        about |= {side: answer(side, process) for side, process in processes.items()}
        times: Times = {side: {} for side in processes}
        for side, process in [*processes.items()] * args.turns:
            print(file=process.stdin, flush=True)
            for name, seconds in answer(side, process).items():
                times[side][name] = min(seconds, times[side].get(name, seconds))
    return times


def ratio(a: float | None, b: float | None) -> str:
    return figure(a / b if a and b else None)


def describe(results: dict[str, Times], about: dict[str, Any], markdown: bool) -> str:
    frames = [["workload", "measure", "ms", "baseline ms", "times faster", "ImGui ms", "times ImGui"]]
    setters = [["setter", "ns", "times a slot", "baseline ns", "baseline, times a slot"]]
    for workload, times in results.items():
        for name, ours in times[OURS].items():
            old, imgui = (times.get(side, {}).get(name) for side in (BASELINE, IMGUI))
            if workload == "setters":
                slot, old_slot = (times.get(side, {}).get("__slots__") for side in (OURS, BASELINE))
                setters.append([name, ratio(ours, 1e-9), ratio(ours, slot), ratio(old, 1e-9), ratio(old, old_slot)])
            else:
                beside = ratio(old, 1e-3), ratio(old, ours), ratio(imgui, 1e-3), ratio(ours, imgui)
                frames.append([workload, name, ratio(ours, 1e-3), *beside])
    notes = [f"- Drawn by {about[OURS]['renderer']}"]
    for side in filter(about.get, (OURS, BASELINE)):
        notes.append(f"- {side}: {Path(about[side]['file']).parents[1]}, {kernel_name(about[side]['compiled'])}")
    return "\n\n".join([*(table(rows, markdown) for rows in (frames, setters) if rows[1:]), "\n".join(notes)])


def main(argv: list[str] | None = None) -> None:
    args, about, results = parse(argv), dict[str, Any](), {}
    for workload in args.workloads:
        print(workload, file=sys.stderr, flush=True)
        results[workload] = measure(workload, args, about)
    print(describe(results, about, args.markdown))
    if args.json:
        args.json.write_text(json.dumps({"about": about, "seconds": results}, indent=1) + "\n")


if __name__ == "__main__":
    main()
