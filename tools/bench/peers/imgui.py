"""Dear ImGui."""

from __future__ import annotations

from typing import Any

from PIL import Image, ImageDraw

from bench.peers.base import GLPeer
from bench.scenes import CHART_STROKE, ICON_PX, ICON_STROKE, ICONS, LABEL_PX, STATIC_PX, Draw, Frame, H, Scene, W


def icon_sheet(side: int) -> Image.Image:
    """The icons in a row, white on clear."""
    unit = 4 * side / ICON_PX
    pen, width = ImageDraw.Draw(alpha := Image.new("L", (4 * side * len(ICONS), 4 * side))), round(ICON_STROKE * unit)
    for index, icon in enumerate(ICONS):
        for part in icon:
            points = [((x + index * ICON_PX) * unit, y * unit) for x, y in zip(part[::2], part[1::2], strict=False)]
            if len(part) == 3:
                pen.circle(points[0], part[2] * unit + width / 2, outline=255, width=width)
            else:
                pen.line(points, 255, width, "curve")
    sheet = Image.new("RGBA", (side * len(ICONS), side), "white")
    sheet.putalpha(alpha.reduce(4))
    return sheet


class ImGui(GLPeer):
    """imgui-bundle: ImDrawList through the native OpenGL3 backend, with 1.92's dynamic fonts."""

    def mute(self) -> list[int] | None:
        return None  # it uploads and draws in one native call

    def __init__(self, font: str) -> None:
        super().__init__(font)
        from imgui_bundle import imgui

        self.im: Any = imgui
        imgui.create_context()
        io = self.im.get_io()
        io.display_size = (W, H)
        io.set_ini_filename("")
        self.imfont = io.fonts.add_font_from_file_ttf(font, LABEL_PX)
        if not self.im.backends.opengl3_init("#version 330"):
            raise RuntimeError("imgui's OpenGL3 backend did not start")
        ascent, descent = self.face.getmetrics()  # imgui sizes by line height, not by em
        self.ascent, self.line = ascent / 1000, (ascent + descent) / 1000

    def packed(self, s: Scene) -> list[int]:
        return list(s.rgba.view("<u4").ravel().tolist())

    def tops(self, s: Scene, px: int) -> list[Any]:
        return [self.im.ImVec2(x, round(y - px * self.ascent)) for x, y in s.xy]

    def rows(self, f: Frame) -> list[Any]:
        return list(f.corners.reshape(-1, 8).tolist())

    def rects(self, s: Scene) -> Draw:
        colors, vec = self.packed(s), self.im.ImVec2  # a little cheaper than passing tuples

        def draw(f: Frame) -> None:
            self.list.flags = 0  # no antialiased fringe, as with the others
            quad = self.list.add_quad_filled
            for (a, b, c, d, e, g, h, i), color in zip(f.rows, colors, strict=False):
                quad(vec(a, b), vec(c, d), vec(e, g), vec(h, i), color)

        return draw

    def write(self, texts: list[str], at: list[Any], px: int) -> None:
        add, font, size = self.list.add_text, self.imfont, px * self.line
        for text, p in zip(texts, at, strict=False):
            add(font, size, p, 0xFFFFFFFF, text)

    def labels(self, s: Scene) -> Draw:
        at = self.tops(s, LABEL_PX)
        return lambda f: self.write(f.texts, at, LABEL_PX)

    def static(self, s: Scene) -> Draw:
        at, vec = self.tops(s, STATIC_PX), self.im.ImVec2
        boxes = [(vec(x, y), vec(x + w, y + h), c) for (x, y, w, h), c in zip(s.boxes, self.packed(s), strict=False)]

        def draw(f: Frame) -> None:
            rect = self.list.add_rect_filled
            for box in boxes:
                rect(*box)
            self.write(s.texts, at, STATIC_PX)

        return draw

    def zoom(self, s: Scene) -> Draw:
        def draw(f: Frame) -> None:
            add, vec = self.list.add_text, self.im.ImVec2
            for text, (x, y), px in zip(s.texts, s.xy, f.sizes, strict=False):
                add(self.imfont, px * self.line, vec(x, y - px * self.ascent), 0xFFFFFFFF, text)

        return draw

    def icons(self, s: Scene) -> Draw:
        sheet, vec, count = icon_sheet(48), self.im.ImVec2, len(ICONS)
        self.texture = self.pg.image.ImageData(*sheet.size, "RGBA", sheet.tobytes()).get_texture()
        picture = self.im.ImTextureRef(self.texture.id)
        drawn = [(vec(i % count / count, 0), vec((i % count + 1) / count, 1), c) for i, c in enumerate(self.packed(s))]

        def draw(f: Frame) -> None:
            add = self.list.add_image
            for (low, high, color), (x, y, _, side) in zip(drawn, f.rows, strict=True):
                add(picture, vec(x - side / 2, y - side / 2), vec(x + side / 2, y + side / 2), low, high, color)

        return draw

    def points(self, f: Frame) -> list[Any]:
        return list(map(self.im.ImVec2, *f.points.T.tolist()))

    def chart(self, s: Scene) -> Draw:
        return lambda f: self.list.add_polyline(f.rows, 0xFFFFFFFF, thickness=CHART_STROKE, flags=0)

    def begin(self) -> None:
        super().begin()
        self.im.backends.opengl3_new_frame()
        self.im.new_frame()
        self.list = self.im.get_background_draw_list()

    def submit(self) -> None:
        self.im.render()
        self.render()

    def render(self) -> None:
        self.im.backends.opengl3_render_draw_data(self.im.get_draw_data())
