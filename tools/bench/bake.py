#!/usr/bin/env python3
"""Time a whole bake of Han glyphs, from process start to files on disk: our generator beside msdf-atlas-gen.

That program runs on its own, on the same glyphs with all cores, if it is on the PATH or named in MSDF_ATLAS_GEN.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.process import Launcher

ROOT = Path(__file__).resolve().parents[2]
FONT = "NotoSansCJK-Regular.ttc"


def installed_font() -> str | None:
    from find_system_fonts_filename import get_system_fonts_filename

    return next((str(file) for file in get_system_fonts_filename() if Path(file).name == FONT), None)


def measure(launcher: Launcher, command: list[str], atlas: Path, glyphs: int, runs: int) -> dict[str, float]:
    """Seconds of the fastest run. Windows reports no CPU time for a child."""
    times = []
    for _ in range(runs):
        before, start = os.times(), time.perf_counter()
        launcher.run(command)
        wall, after = time.perf_counter() - start, os.times()
        if len(json.loads(atlas.read_bytes())["glyphs"]) != glyphs:
            sys.exit(f"{command[0]} did not bake {glyphs} glyphs")
        times.append(
            (wall, after.children_user + after.children_system - before.children_user - before.children_system)
        )
    return dict(zip(("wall_s", "cpu_s"), min(times), strict=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--font", help=f"a font with Han glyphs (the installed {FONT})")
    parser.add_argument("--glyphs", type=int, default=3000)
    parser.add_argument("--size", type=int, default=48)
    parser.add_argument("--pxrange", type=int, default=8)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    args = parser.parse_args()

    from pxengine.fonts.bake import binary
    from pxengine.fonts.face import FontFile
    from pxengine.gpu import context

    if not (font := args.font or installed_font()):
        parser.error(f"{FONT} is not installed; give --font")
    codes = sorted(code for code in FontFile.open(font).hb_face.unicodes if 0x4E00 <= code <= 0x9FFF)[: args.glyphs]
    results = {}
    with tempfile.TemporaryDirectory() as name, Launcher() as launcher:
        charset, stem, atlas = Path(name, "han.txt"), Path(name, "han"), Path(name, "han.json")
        charset.write_text(" ".join(map(hex, codes)), encoding="ascii")
        ours = [sys.executable, str(ROOT / "tools" / "bake_font.py"), font, "-o", str(stem), "--backend", "builtin"]
        ours += ["--size", str(args.size), "--pxrange", str(args.pxrange)]
        launcher.run([*ours, "--charset", "U+4E00-4F2F", "--allow-missing"])  # fills the bytecode and shader caches
        results["builtin"] = measure(launcher, [*ours, "--charset-file", str(charset)], atlas, len(codes), args.runs)
        if program := binary.named(None) or binary.on_path():
            theirs = [program, "-font", font, "-charset", str(charset), "-type", "msdf", "-pxalign", "off"]
            theirs += ["-size", str(args.size), "-pxrange", str(args.pxrange), "-json", str(atlas)]
            results[binary.NAME] = measure(
                launcher, [*theirs, "-imageout", f"{stem}.png"], atlas, len(codes), args.runs
            )

    renderer, cores = context.current().renderer, os.cpu_count()
    if args.json:
        print(json.dumps({"renderer": renderer, "cores": cores, "glyphs": len(codes), "size": args.size, **results}))
        return 0
    print(f"{len(codes):,} Han glyphs of {Path(font).name} at size {args.size}; {renderer}; {cores} cores")
    for name, times in results.items():
        print(f"{name:<15} {times['wall_s']:6.2f} s wall {times['cpu_s']:6.2f} s CPU")
    if binary.NAME in results:
        wall, cpu = (results[binary.NAME][key] / (results["builtin"][key] or 1) for key in ("wall_s", "cpu_s"))
        print(f"{'ratio':<15} {wall:6.1f} x wall {cpu:6.1f} x CPU")
    else:
        print(f"{binary.NAME} was not found, so there is nothing to compare with")
    return 0


if __name__ == "__main__":
    sys.exit(main())
