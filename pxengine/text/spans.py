"""Spans: the stretches that rich text is made of."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, fields

from pxengine.core import check
from pxengine.core.color import Color, Rgba, parse_color
from pxengine.fonts.font import PxMsdfFont
from pxengine.images.icon import Icon, IconLike, as_icon
from pxengine.text.style import font_chain, one_line

OBJECT = "\ufffc"  # the character that stands for an inline image
MAX_SIZE = 100_000


@dataclass(frozen=True, init=False, repr=False)
class PxSpan:
    """A stretch of text, or one inline image, in one style. Whatever is None or False comes from the label.

    `font_size` is the em in pixels; `font` is a font or a fallback chain; `highlight` is a colour behind the text;
    `script` is `"super"` or `"sub"`; `link` is any string that identifies a link. With an `image`, which may be
    an SVG, the text is U+FFFC. Spans are immutable, and equal when their text and style are.

    `ruby` is a reading to show above the text; an empty one shares that of the span before. A typewriter waits `pause`
    seconds before the span.
    """

    text: str
    color: Rgba | None
    font_size: float | None
    font: PxMsdfFont | tuple[PxMsdfFont, ...] | None
    bold: bool
    italic: bool
    underline: bool
    strike: bool
    highlight: Rgba | None
    script: str | None
    link: str | None
    image: Icon | None
    wave: bool
    shake: bool
    rainbow: bool
    ruby: str | None
    pause: float | None

    def __init__(
        self,
        text: str = "",
        *,
        color: Color | None = None,
        font_size: float | None = None,
        font: PxMsdfFont | Sequence[PxMsdfFont] | None = None,
        bold: bool | None = False,
        italic: bool | None = False,
        underline: bool | None = False,
        strike: bool | None = False,
        highlight: Color | None = None,
        script: str | None = None,
        link: str | None = None,
        image: IconLike | None = None,
        wave: bool | None = False,
        shake: bool | None = False,
        rainbow: bool | None = False,
        ruby: str | None = None,
        pause: float | None = None,
    ) -> None:
        if check.string("text", text) not in ("", OBJECT) and image is not None:
            raise ValueError(f"a span holds text or an image, not both: give {reprlib.repr(text)} a span of its own")
        vars(self).update(
            text=text if image is None else OBJECT,
            color=None if color is None else parse_color(color),
            font_size=None if font_size is None else check.positive("font_size", font_size, MAX_SIZE),
            font=font_chain("font", font),
            bold=bold is not None and check.flag("bold", bold),
            italic=italic is not None and check.flag("italic", italic),
            underline=underline is not None and check.flag("underline", underline),
            strike=strike is not None and check.flag("strike", strike),
            highlight=None if highlight is None else parse_color(highlight, "highlight"),
            script=None if script is None else check.choice("script", script, ("super", "sub")),
            link=None if link is None else check.string("link", link),
            image=None if image is None else as_icon(image),
            wave=wave is not None and check.flag("wave", wave),
            shake=shake is not None and check.flag("shake", shake),
            rainbow=rainbow is not None and check.flag("rainbow", rainbow),
            ruby=None if ruby is None else one_line("ruby", ruby),
            pause=None if pause is None else check.length("pause", pause),
        )

    def __repr__(self) -> str:
        style = ((field.name, getattr(self, field.name)) for field in fields(self)[1:])
        given = "".join(f", {name}={value!r}" for name, value in style if value is not None and value is not False)
        return f"PxSpan({self.text!r}{given})"
