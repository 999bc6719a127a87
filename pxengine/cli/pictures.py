"""`--screenshot`, for the commands that have it."""

from __future__ import annotations

import argparse
import io
from pathlib import Path

from pxengine.canvas.canvas import PxCanvas2D
from pxengine.core.color import Color
from pxengine.core.errors import PxError
from pxengine.core.saving import write_files
from pxengine.hosts.offscreen import PxOffscreen


def picture_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp") or path.is_dir():
        raise argparse.ArgumentTypeError(f"must name a .png, .jpg or .webp file, not {text!r}")
    return path


def save_picture(canvas: PxCanvas2D, background: Color, path: Path) -> None:
    from PIL import Image

    with PxOffscreen(*(max(1, round(side)) for side in canvas.size)) as target:
        picture = Image.fromarray(target.render(canvas, background)[..., :3])
    encoded = io.BytesIO()
    picture.save(encoded, Image.registered_extensions()[path.suffix.lower()])
    try:
        write_files({path: encoded.getvalue()})
    except OSError as error:
        raise PxError(f"could not save {path}: {error}") from error
