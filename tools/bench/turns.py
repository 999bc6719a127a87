"""One library's side of compare.py. It sets a workload up, then answers each line of input with a turn's times."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import pxengine as px
from bench import screens, setters
from bench.peers.imgui import ImGui
from bench.peers.pxengine import Arrays, Setters
from bench.scenes import WORKLOADS, Scene

Timers = dict[str, Callable[[], float]]  # by measure; each does one step, and gives the seconds that it took


class Side:
    def __init__(self, library: str, font: str, draw: bool, cpu: bool) -> None:
        self.peer: Any = {"imgui": ImGui, "pxengine": Setters, "pxengine-arrays": Arrays}[library](font)
        self.draw, self.clock = draw, time.thread_time if cpu else time.perf_counter
        self.measure = "frame" if draw else "update"

    def timed(self, *parts: Callable[[], object]) -> float:
        start = self.clock()
        for part in parts:
            part()
        return self.clock() - start

    def finish(self) -> None:
        if self.draw:
            self.peer.finish()

    def scene(self, name: str) -> Timers:
        """One of run.py's workloads."""
        peer, workload, frames = self.peer, WORKLOADS[name], count()
        if isinstance(peer, Setters):
            with TemporaryDirectory() as folder:
                peer.use_font(workload.font, Path(folder))
        scene = Scene(workload.kind, workload.n)
        apply = getattr(peer, scene.kind)(scene)

        def step() -> float:
            frame = peer.frame(scene, next(frames))
            return self.timed(peer.begin, lambda: apply(frame), peer.submit, self.finish)

        return {self.measure: step}

    def screen(self, name: str) -> Timers:
        peer = self.peer
        if isinstance(peer, ImGui):
            edit = getattr(screens.ImGuiScreens(peer), name)()
            shown = peer.window.clear, edit, peer.render, self.finish
            self.timed(*shown)  # its font is made when it is first drawn
            listed, whole = (edit,), shown if self.draw else (edit,)
        else:
            edit = getattr(screens.PxScreens(peer.canvas), name)()
            listed = edit, lambda: peer.canvas.update(1 / 60), peer.canvas.layout  # type: ignore[assignment]
            whole = peer.begin, edit, peer.submit, self.finish
        timers = {self.measure: lambda: self.timed(*whole)}
        return timers if self.draw else timers | {"layout": lambda: self.timed(*listed)}

    def setters(self) -> Timers:
        def after_a_frame(timer: Callable[[], float]) -> Callable[[], float]:
            def step() -> float:
                self.peer.submit()  # so that each assignment pays for marking its node as changed
                return timer()

            return step

        return {row: after_a_frame(timer) for row, timer in setters.timers(self.peer.canvas, self.clock)}


def turn(step: Callable[[], float], seconds: float) -> float:
    step()  # the processor's caches hold the other side's data
    times, end = [step(), step()], time.perf_counter() + seconds
    while time.perf_counter() < end:
        times += step(), step()  # many workloads go to and fro
    return median(times)


def main(library: str, workload: str, font: str, seconds: float, draw: bool, cpu: bool) -> None:
    side = Side(library, font, draw, cpu)
    timers = (
        side.setters() if workload == "setters" else (side.scene if workload in WORKLOADS else side.screen)(workload)
    )
    first = next(iter(timers.values()))
    first()
    if (workload == "setters" or not draw) and (calls := side.peer.mute()) is not None:
        first()
        if not calls:
            raise RuntimeError("no draw call was intercepted, so the update cost would include drawing")
    about = {"renderer": side.peer.renderer, "compiled": getattr(px, "compiled", None), "file": px.__file__}
    print(json.dumps(about), flush=True)
    for _ in sys.stdin:
        print(json.dumps({name: turn(step, seconds / len(timers)) for name, step in timers.items()}), flush=True)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
