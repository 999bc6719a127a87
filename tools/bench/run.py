#!/usr/bin/env python3
"""Time pxengine beside its peers at 1280x720, each case in a process of its own.

  frame ms    median of a whole frame: every library call, then waiting for the GPU. p99 is its 99th percentile.
  update ms   median of the same frame with the draw calls and the clear replaced by functions that do nothing, and
              no wait: setters, layout, upload and GL state remain. pygame-ce, Dear ImGui and Skia have no such seam.
  draw calls  how many of those replaced calls a frame makes.
  build ms    making the scene and finishing its first frame; not imports, the context or opening the font.
  added MB    growth of resident memory from before the build to after the timed frames, the driver's included (Linux).
  likeness    correlation of the blurred picture with the first peer's: near 1 when they drew the same scene.

A shared machine runs slow for seconds at a time, so each time is the median of the rounds, for every peer alike. The
JSON also has cpu_ms, which is the frame without the wait. Check the renderers in the report: EGL and wgpu can fall back
to the CPU. Targets set for a GPU are judged only on one, and those for a software renderer only on that.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from PIL import Image, ImageFilter, ImageFont

from bench.peers import PEERS
from bench.report import describe
from bench.scenes import WORKLOADS
from bench.targets import Result, judge

ROOT = Path(__file__).resolve().parents[2]


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--peers", nargs="+", choices=PEERS, default=list(PEERS), metavar="PEER", help=", ".join(PEERS))
    add("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), metavar="NAME", help=", ".join(WORKLOADS))
    add("--seconds", type=float, default=1.0, metavar="S", help="of timed frames in each case (default: 1)")
    add("--rounds", type=int, default=3, metavar="N", help="times through all cases (default: 3)")
    add("--n", type=int, help="how many rects or labels, in place of each workload's own number")
    add("--font", type=Path, metavar="FILE", help="a TTF or OTF (default: DejaVu Sans, if it is installed)")
    add("--timeout", type=float, default=300, metavar="S", help="give a case up after this long (default: 300)")
    add("--json", type=Path, metavar="FILE", help="write the results here, again after each case")
    add("--markdown", action="store_true", help="print the tables as Markdown")
    add("--chart", type=Path, metavar="PNG", help="draw the chart")
    add("--pictures", type=Path, metavar="FOLDER", help="keep each case's picture")
    add("--load", type=Path, metavar="FILE", help="report on what --json wrote, without timing anything")
    args = parser.parse_args(argv)
    if (
        not (0 <= args.seconds < 1e6 and 0 < args.timeout < 1e6)
        or min(args.rounds, 1 if args.n is None else args.n) < 1
    ):
        parser.error("--seconds, --rounds, --timeout and --n must be positive")
    if args.load:
        try:
            args.load = json.loads(args.load.read_bytes())["results"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            parser.error(f"--load needs a file that --json wrote; {args.load} gave {error!r}")
    else:
        args.font = (
            args.font or installed_font() or parser.error("DejaVu Sans is not installed; name a font with --font")
        )
        try:
            ImageFont.FreeTypeFont(args.font)
        except OSError as error:
            parser.error(f"--font must be a TTF or OTF file; {args.font} gave: {error}")
    return args


def installed_font(name: str = "DejaVuSans.ttf") -> Path | None:
    from find_system_fonts_filename import get_system_fonts_filename

    return next((path for path in map(Path, get_system_fonts_filename()) if path.name == name), None)


def font_of(workload: str, usual: Path) -> Path | None:
    """The font that a workload names, or None if that isn't installed; else the `usual` one."""
    own = WORKLOADS[workload].font
    return installed_font(own) if "." in own else usual


def run_case(peer: str, workload: str, n: int, picture: Path, args: argparse.Namespace) -> Result:
    if find_spec(PEERS[peer].needs) is None:
        return {"skipped": "not installed; pxengine's `bench` extra has it"}
    if (font := font_of(workload, args.font)) is None:
        return {"skipped": f"{WORKLOADS[workload].font} is not installed"}
    print(f"{workload}: {peer}", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "bench.case", *map(str, (peer, workload, n, args.seconds, font, picture))]
    paths = os.pathsep.join(filter(None, [str(ROOT / "tools"), str(ROOT), os.environ.get("PYTHONPATH")]))
    try:
        done = subprocess.run(
            command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, timeout=args.timeout
        )
    except subprocess.TimeoutExpired:
        return {"error": f"not done after {args.timeout:g} s"}
    for line in done.stdout.splitlines():  # a library may print too, or crash while Python exits
        if line.startswith(b'{"update_ms"'):
            return dict(json.loads(line))
    complaint = done.stderr.decode(errors="replace").strip()
    print(complaint, file=sys.stderr)
    return {"error": complaint.splitlines()[-1] if complaint else f"exit status {done.returncode}"}


def likeness(first: Path, second: Path) -> float:
    """Blurred, so that hinting, kerning and anti-aliasing don't count. 0 if either picture is blank."""
    a, b = (np.asarray(Image.open(p).filter(ImageFilter.GaussianBlur(6)), float).ravel() for p in (first, second))
    return round(float(np.corrcoef(a, b)[0, 1]), 3) if a.std() and b.std() else 0.0


def middle(rounds: list[Result]) -> Result:
    """Of the rounds of one case, the median of each time. A failure stands."""
    if failed := [result for result in rounds if "frame_ms" not in result]:
        return failed[0]
    timed = (name for name, value in rounds[0].items() if name.endswith("_ms") and value is not None)
    return rounds[0] | {name: float(np.median([result[name] for result in rounds])) for name in timed}


def run_all(args: argparse.Namespace, folder: Path) -> list[Result]:
    results: dict[tuple[str, str], Result] = {}
    rounds: dict[tuple[str, str], list[Result]] = {}
    for name in [*dict.fromkeys(args.workloads)] * args.rounds:
        workload, first = WORKLOADS[name], None
        for peer in dict.fromkeys(args.peers):
            if peer in workload.peers if workload.peers else workload.kind in PEERS[peer].kinds:
                n, picture = args.n or workload.n, folder / f"{name}-{peer}.png"
                result = {"workload": name, "peer": peer, "n": n, **run_case(peer, name, n, picture, args)}
                if "frame_ms" in result:
                    result |= {"likeness": likeness(first, picture)} if first else {}
                    first = first or picture
                rounds.setdefault((name, peer), []).append(result)
                results[name, peer] = middle(rounds[name, peer])
                if args.json:
                    cases = list(results.values())
                    record = {"font": args.font.name, "results": cases, "targets": list(judge(cases))}
                    args.json.write_text(json.dumps(record, indent=1) + "\n")
    return list(results.values())


def main(argv: list[str] | None = None) -> int:
    args = parse(argv)
    for folder in filter(None, (args.pictures, args.json and args.json.parent, args.chart and args.chart.parent)):
        folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        results = args.load or run_all(args, args.pictures or Path(scratch))
    if not results:
        print("error: none of those peers runs any of those workloads", file=sys.stderr)
        return 2
    print(describe(results, args.markdown))
    if args.chart and any("frame_ms" in result for result in results):
        from bench import chart

        chart.save(results, args.chart)
    return int(any("error" in result for result in results))


if __name__ == "__main__":
    sys.exit(main())
