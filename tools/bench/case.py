"""Time one peer on one workload in this process, and print the result as a line of JSON. run.py calls this."""

from __future__ import annotations

import json
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from bench.peers import PEERS
from bench.peers.base import Peer
from bench.scenes import WORKLOADS, Draw, Scene


def resident_mb() -> float | None:
    """This process's memory in RAM, where the system tells it simply."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmRSS:")), None)


def measure(peer: Peer, scene: Scene, seconds: float, picture: Path) -> dict[str, Any]:
    # Making so large a frame would leave the GPU idle for long enough to slow its clock, which no game does.
    ready = [peer.frame(scene, k) for k in range(4)] if scene.kind == "rects" and scene.n >= 100_000 else []

    def step(k: int) -> tuple[float, float]:
        frame = ready[k % len(ready)] if ready else peer.frame(scene, k)
        start = perf_counter()
        peer.begin()
        draw(frame)
        peer.submit()
        submitted = perf_counter()
        peer.finish()
        return (submitted - start) * 1e3, (perf_counter() - start) * 1e3

    def run(first: int, seconds: float, least: int) -> list[tuple[float, float]]:
        times, end = list[tuple[float, float]](), perf_counter() + seconds
        while len(times) < least or perf_counter() < end:
            times.append(step(first + len(times)))
        return times

    before, start = resident_mb(), perf_counter()
    draw: Draw = getattr(peer, scene.kind)(scene)
    build_ms = (perf_counter() - start) * 1e3 + step(0)[1]
    warm_up = run(1, seconds / 4, least=2)
    cpu, whole = np.array(run(1 + len(warm_up), seconds, least=5)).T
    after = resident_mb()
    step(0)  # the same frame from every peer, so that the pictures compare
    peer.image().convert("RGB").save(picture, compress_level=1)
    result = {
        "update_ms": None,
        "cpu_ms": np.median(cpu),
        "frame_ms": np.median(whole),
        "p99_ms": np.percentile(whole, 99),
        "build_ms": build_ms,
        "rss_mb": after,
        "added_mb": after - before if after and before else None,
        "draw_calls": None,
        "frames": len(whole),
    }
    if (calls := peer.mute()) is not None:
        updates = run(1 + len(warm_up) + len(whole), seconds / 2, least=5)
        if not calls:
            raise RuntimeError("no draw call was intercepted, so the update cost would include drawing")
        result |= {"update_ms": np.median(np.array(updates)[:, 0]), "draw_calls": len(calls) / len(updates)}
    return {name: round(float(value), 4) if isinstance(value, float) else value for name, value in result.items()}


def main(name: str, workload: str, n: str, seconds: str, font: str, picture: str) -> None:
    module, kind = PEERS[name].home.split(".")
    peer = getattr(import_module(f"bench.peers.{module}"), kind)(font)
    if hasattr(peer, "use_font"):
        with TemporaryDirectory() as folder:
            peer.use_font(WORKLOADS[workload].font, Path(folder))
    result = measure(peer, Scene(WORKLOADS[workload].kind, int(n)), float(seconds), Path(picture))
    if module == "pxengine":
        result["compiled"] = import_module("pxengine").compiled
    print(json.dumps({**result, "renderer": peer.renderer}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
