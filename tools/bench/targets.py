"""The project's speed targets, and whether a run meets them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from bench.scenes import WORKLOADS
from pxengine.gpu.context import is_software

Result = dict[str, Any]
SETTERS, ARRAYS = "pxengine", "pxengine-arrays"
MEASURES = {"update_ms": "update cost", "frame_ms": "whole frame", "cpu_ms": "CPU time", "draw_calls": "draw calls"}


class Target(NamedTuple):
    """Our `measure` is at most `limit`; or, with `rivals`, at most `limit` times the best of theirs."""

    workload: str
    peer: str
    measure: str
    limit: float
    rivals: tuple[str, ...] = ()
    on: str = "gpu"  # or "software", or "any"
    rival_workload: str = ""


TARGETS = [
    Target("labels", SETTERS, "update_ms", 1 / 100, ("pyglet",), "any"),
    Target("zoom", SETTERS, "update_ms", 1 / 100, ("pyglet",), "any"),
    Target("rects", ARRAYS, "update_ms", 1 / 30, ("pyglet",), "any"),
    Target("rects", SETTERS, "update_ms", 1 / 4, ("pyglet",), "any"),
    Target("labels-default", SETTERS, "update_ms", 1.5, (SETTERS,), "any", "labels-baked"),
    Target("labels-default", ARRAYS, "update_ms", 1.5, (ARRAYS,), "any", "labels-baked"),
    Target("waving", SETTERS, "draw_calls", 1, on="any"),
    Target("rects", SETTERS, "frame_ms", 0.5, ("imgui",)),
    Target("rects", ARRAYS, "frame_ms", 2, ("gl",)),
    Target("labels", SETTERS, "frame_ms", 0.9, ("imgui",)),
    Target("zoom", SETTERS, "frame_ms", 1, ("imgui",)),
    Target("static", SETTERS, "frame_ms", 1, ("pyglet",)),
    *(Target(name, SETTERS, "frame_ms", 1, ("skia",)) for name in ("arabic", "japanese")),
    *(Target(name, ARRAYS, "frame_ms", 1000 / 60) for name in ("scale-nodes", "scale-glyphs")),
    Target("scale-labels", ARRAYS, "frame_ms", 1000 / 120),
    Target("icons", SETTERS, "frame_ms", 1 / 2, ("skia",)),
    Target("chart", SETTERS, "frame_ms", 1 / 2, ("skia",)),
    Target("chart", SETTERS, "frame_ms", 1, ("imgui",)),
    Target("hud", SETTERS, "cpu_ms", 0.5),
    Target("hud-idle", SETTERS, "cpu_ms", 0.1),
    Target("churn", SETTERS, "frame_ms", 3),
    Target("churn-large", SETTERS, "frame_ms", 6),
    *(Target(name, SETTERS, "frame_ms", 1.4, ("gl",), "software") for name in ("labels", "static")),
]


def judge(results: list[Result]) -> Iterator[dict[str, str]]:
    """A verdict on each target that the results bear on. Only a workload's own size can meet or miss one."""
    found = {(r["workload"], r["peer"]): r for r in results if "frame_ms" in r}
    for target in TARGETS:
        ours = found.get((target.workload, target.peer))
        if ours is None or target.on not in ("any", "software" if is_software(ours["renderer"]) else "gpu"):
            continue
        value, workload = ours[target.measure], target.rival_workload or target.workload
        if target.rivals:
            rivals = [found[workload, peer] for peer in target.rivals if (workload, peer) in found]
            if not rivals:
                continue
            best = min(rivals, key=lambda rival: rival[target.measure])
            value /= best[target.measure]
            against = target.rival_workload or best["peer"] + (" (the fastest that ran)" if target.rivals[1:] else "")
            if target.limit <= 1 / 2:
                wanted, got = f"{1 / target.limit:g}x faster than {against}", f"{1 / value:.1f}x"
            else:
                wanted, got = f"at most {target.limit:g}x {against}", f"{value:.2f}x"
        else:
            unit = " ms" if target.measure.endswith("_ms") else ""
            wanted, got = f"at most {target.limit:.3g}{unit}", f"{value:.3g}{unit}"
        verdict = "met" if value <= target.limit else "missed"
        yield {
            "workload": target.workload,
            "peer": target.peer,
            "measure": MEASURES[target.measure],
            "target": wanted,
            "measured": got,
            "verdict": verdict if ours["n"] == WORKLOADS[target.workload].n else "not judged: another size",
        }
