"""Results as tables of text."""

from __future__ import annotations

from collections import defaultdict

from bench.targets import Result, judge

COLUMNS = {
    "update_ms": "update ms",
    "frame_ms": "frame ms",
    "p99_ms": "p99 ms",
    "build_ms": "build ms",
    "added_mb": "added MB",
    "draw_calls": "draw calls",
    "likeness": "likeness",
}
SAME_SCENE = 0.8  # the least likeness of two pictures of one scene


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def kernel_name(compiled: bool | None) -> str:
    return {True: "compiled kernel", False: "kernel in plain Python", None: "no kernel"}[compiled]


def table(rows: list[list[str]], markdown: bool) -> str:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    padded = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" if markdown else "  ".join(row).rstrip() for row in padded)


def describe(results: list[Result], markdown: bool) -> str:
    """The measurements, the targets, and notes on renderers and on what did not run."""
    timed, parts = [r for r in results if "frame_ms" in r], []
    if timed:
        rows = [[r["workload"], f"{r['n']:,}", r["peer"], *(figure(r.get(name)) for name in COLUMNS)] for r in timed]
        parts.append(table([["workload", "n", "peer", *COLUMNS.values()], *rows], markdown))
    if verdicts := list(judge(results)):
        parts.append(table([list(verdicts[0]), *(list(verdict.values()) for verdict in verdicts)], markdown))
    notes: dict[str, dict[str, None]] = defaultdict(dict)
    for r in results:
        if "frame_ms" in r:
            notes[f"Drawn by {r['renderer']}"][r["peer"]] = None
            if "compiled" in r:
                notes[f"Run with its {kernel_name(r['compiled'])}"][r["peer"]] = None
            if r.get("likeness", 1) < SAME_SCENE:
                notes["Its picture differs from the first peer's"][f"{r['peer']} {r['workload']}"] = None
        elif "skipped" in r:
            notes[f"Not run ({r['skipped']})"][r["peer"]] = None
        else:
            notes[f"Failed ({r['error']})"][f"{r['peer']} {r['workload']}"] = None
    parts.append("\n".join(f"- {note}: {', '.join(names)}" for note, names in notes.items()))
    return "\n\n".join(parts)
