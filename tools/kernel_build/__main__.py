"""The `build` and `wheels` tasks of tools/dev.py, for a Python that has Cython."""

from __future__ import annotations

import argparse
import itertools
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[0] = str(ROOT / "tools")

from kernel_build import cross  # noqa: E402
from kernel_build.compilers import BuildError, MissingToolError  # noqa: E402
from kernel_build.modules import annotate, build_in_place  # noqa: E402


def build(args: argparse.Namespace) -> None:
    build_in_place(ROOT)
    if args.annotate:
        annotate(ROOT, ROOT / "build" / "annotated")
        print(f"The pages are in {ROOT / 'build' / 'annotated' / 'pxengine' / 'kernel'}")


def wheels(args: argparse.Namespace) -> None:
    for platform, version in itertools.product(args.platforms, args.pythons):
        print(f"Building for {platform}, Python {version}", file=sys.stderr, flush=True)
        cross.toolchain(platform, version)  # here a missing tool gives a message, not the hook's traceback
        command = [
            sys.executable,
            "-m",
            "hatchling",
            "build",
            "--target",
            "wheel",
            "--directory",
            args.output.resolve(),
        ]
        if subprocess.call(command, cwd=ROOT, env=os.environ | {"PXENGINE_WHEEL_TARGET": f"{platform} {version}"}):
            raise BuildError(f"the wheel for {platform}, Python {version} was not built")


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev.py")
    tasks = parser.add_subparsers(required=True)
    task = tasks.add_parser("build", description="Compile what changed in the kernel. CC and CFLAGS are obeyed.")
    task.add_argument("--annotate", action="store_true", help="also write pages that mark the calls into Python")
    task.set_defaults(run=build)
    task = tasks.add_parser("wheels", description="Build a wheel for each platform and Python; all, by default.")
    task.add_argument("--platforms", nargs="+", choices=cross.PLATFORMS, default=list(cross.PLATFORMS))
    task.add_argument("--pythons", nargs="+", choices=cross.VERSIONS, default=cross.VERSIONS)
    task.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER", help="default: dist")
    task.set_defaults(run=wheels)
    args = parser.parse_args()
    try:
        args.run(args)
    except (BuildError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 3 if isinstance(error, MissingToolError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
