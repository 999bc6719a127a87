"""Skia."""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image

from bench.peers.base import GLPeer
from bench.scenes import CHART_STROKE, ICON_PX, ICON_STROKE, ICONS, LABEL_PX, SIDE, STATIC_PX, Draw, Frame, H, Scene, W


class Skia(GLPeer):
    """skia-python on a Ganesh GL surface. Zoom uses Skia's own distance-field text."""

    def mute(self) -> list[int] | None:
        return None  # it uploads and draws in one native call

    def __init__(self, font: str) -> None:
        super().__init__(font)
        import skia

        self.sk: Any = skia
        self.context = self.sk.GrDirectContext.MakeGL(self.sk.GrGLInterface.MakeEGL())
        self.typeface = self.sk.Typeface.MakeFromFile(font)
        self.white = self.sk.Paint(Color=0xFFFFFFFF, AntiAlias=True)
        self.target(flags=0)

    def target(self, flags: int) -> None:
        sk = self.sk
        props = sk.SurfaceProps(flags, sk.kUnknown_PixelGeometry)
        self.surface = sk.Surface.MakeRenderTarget(
            self.context, sk.Budgeted.kNo, sk.ImageInfo.MakeN32Premul(W, H), 0, sk.kTopLeft_GrSurfaceOrigin, props
        )
        self.canvas = self.surface.getCanvas()

    def rows(self, f: Frame) -> list[Any]:
        origin = f.corners[:, 0]
        return list(np.column_stack([(f.corners[:, 1] - origin) / SIDE, origin]).T.tolist())

    def rects(self, s: Scene) -> Draw:
        sk = self.sk
        image = sk.Image.fromarray(np.full((SIDE, SIDE, 4), 255, "u1")).makeTextureImage(self.context)
        cells, colors = [sk.Rect(SIDE, SIDE)] * s.n, [sk.Color(*c) for c in s.colors]
        return lambda f: self.canvas.drawAtlas(
            image, list(map(sk.RSXform, *f.rows)), cells, colors, sk.BlendMode.kModulate
        )

    def labels(self, s: Scene) -> Draw:
        font = self.sk.Font(self.typeface, LABEL_PX)

        def draw(f: Frame) -> None:
            put = self.canvas.drawString
            for text, (x, y) in zip(f.texts, s.xy, strict=False):
                put(text, x, y, font, self.white)

        return draw

    def arabic(self, s: Scene, left_to_right: bool = False) -> Draw:
        font = self.sk.Font(self.typeface, LABEL_PX)
        ascent = font.getMetrics().fAscent  # a shaped blob is placed by its top

        def draw(f: Frame) -> None:
            put, shape = self.canvas.drawTextBlob, self.sk.TextBlob.MakeFromShapedText
            for text, (x, y) in zip(f.texts, s.xy, strict=False):
                put(shape(text, font, left_to_right), x, y + ascent, self.white)

        return draw

    def japanese(self, s: Scene) -> Draw:
        return self.arabic(s, left_to_right=True)

    def static(self, s: Scene) -> Draw:
        sk = self.sk
        font, recorder = sk.Font(self.typeface, STATIC_PX), sk.PictureRecorder()
        canvas = recorder.beginRecording(sk.Rect(W, H))
        for box, color in zip(s.boxes, s.colors, strict=False):
            canvas.drawRect(sk.Rect.MakeXYWH(*box), sk.Paint(Color=sk.Color(*color)))
        for text, (x, y) in zip(s.texts, s.xy, strict=False):
            canvas.drawTextBlob(sk.TextBlob(text, font), x, y, self.white)
        picture = recorder.finishRecordingAsPicture()
        return lambda f: self.canvas.drawPicture(picture)

    def zoom(self, s: Scene) -> Draw:
        self.target(flags=1)  # kUseDeviceIndependentFonts: without it each new size is rasterised
        font = self.sk.Font(self.typeface, 32)
        font.setHinting(self.sk.FontHinting.kNone)
        font.setSubpixel(True)
        blobs = [self.sk.TextBlob(text, font) for text in s.texts]

        def draw(f: Frame) -> None:
            canvas = self.canvas
            for blob, (x, y), px in zip(blobs, s.xy, f.sizes, strict=False):
                canvas.save()
                canvas.translate(x, y)
                canvas.scale(px / 32, px / 32)
                canvas.drawTextBlob(blob, 0, 0, self.white)
                canvas.restore()

        return draw

    def pen(self, width: float, color: int) -> Any:
        paint = self.sk.Paint
        round_ends = {"StrokeCap": paint.kRound_Cap, "StrokeJoin": paint.kRound_Join}
        return paint(Color=color, AntiAlias=True, Style=paint.kStroke_Style, StrokeWidth=width, **round_ends)

    def icons(self, s: Scene) -> Draw:
        sk = self.sk
        paths = [sk.Path() for _ in ICONS]
        for path, icon in zip(paths, ICONS, strict=True):
            for part in icon:
                if len(part) == 3:
                    path.addCircle(*part)
                else:
                    path.addPoly(list(map(sk.Point, part[::2], part[1::2])), False)
        drawn = [(paths[i % len(paths)], self.pen(ICON_STROKE, sk.Color(*c))) for i, c in enumerate(s.colors)]

        def draw(f: Frame) -> None:
            canvas, matrix = self.canvas, sk.Matrix()
            for (path, pen), (x, y, _, side) in zip(drawn, f.rows, strict=True):
                matrix.setScaleTranslate(side / ICON_PX, side / ICON_PX, x - side / 2, y - side / 2)
                canvas.setMatrix(matrix)
                canvas.drawPath(path, pen)

        return draw

    def points(self, f: Frame) -> list[Any]:
        return list(map(self.sk.Point, *f.points.T.tolist()))

    def chart(self, s: Scene) -> Draw:
        pen = self.pen(CHART_STROKE, 0xFFFFFFFF)
        return lambda f: self.canvas.drawPath(self.sk.Path.Polygon(f.rows, False, isVolatile=True), pen)

    def begin(self) -> None:
        self.canvas.clear(0xFF000000)

    def submit(self) -> None:
        self.context.flushAndSubmit()

    def image(self) -> Image.Image:
        return Image.fromarray(self.surface.toarray(colorType=self.sk.kRGBA_8888_ColorType))
