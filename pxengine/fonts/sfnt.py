"""Font containers: telling them apart, unpacking WOFF, and finding damage that HarfBuzz would pass over in silence."""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Collection, Iterator

from pxengine.core.errors import PxAssetError
from pxengine.core.files import MAX_FILE_BYTES

SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".otb", ".woff", ".woff2")
_PLAIN = (b"\0\1\0\0", b"OTTO", b"true")
_SIGNATURES = (*_PLAIN, b"ttcf", b"wOFF", b"wOF2")
_NEEDED = ("cmap", "head", "hhea", "hmtx", "maxp")
PICTURE_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix", "EBDT"}
UNDRAWN = {
    "SVG ": "SVG pictures",
    "bdat": "Apple's old bitmaps",
    "sbix": "pictures that are not PNG",
    "CBDT": "pictures that are not PNG",
}
_LOOKALIKES = {
    b"\x89PNG": "a PNG image",
    b"PK\3\4": "a zip archive; unpack it first",
    b"<": "a web page or XML; the download may have failed",
    b"version https": "a Git LFS pointer; run `git lfs pull`",
    b"%!": "a PostScript Type 1 font; convert it to OpenType",
    b"\x80\1": "a PostScript Type 1 font; convert it to OpenType",
}


def is_font(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a font file."""
    return start.startswith(_SIGNATURES)


def unpack(data: bytes, file: object) -> bytes:
    """The plain font or collection in `data`."""
    if not is_font(data):
        like = next((f" (it looks like {what})" for start, what in _LOOKALIKES.items() if data.startswith(start)), "")
        raise PxAssetError(file, f"this is not a TrueType, OpenType, WOFF or WOFF2 font{like}")
    if not data.startswith(b"wOF"):
        return data
    if len(data) < 48 or len(data) < int.from_bytes(data[8:12]):
        raise _truncated(file, data, "header")
    if data[4:8] == b"ttcf":
        raise PxAssetError(file, "WOFF2 collections are not supported; use the .ttc, or one face of it")
    try:
        return _from_woff(data)
    except Exception as error:  # fontTools raises whatever a damaged file happens to cause
        raise PxAssetError(file, f"the compressed font is damaged: {error or type(error).__name__}") from error


def _from_woff(data: bytes) -> bytes:
    from fontTools.ttLib import sfnt

    # fontTools inflates without a bound: hide the metadata from it, and measure the rest first.
    at = 24 if data.startswith(b"wOFF") else 28
    data, size = data[:at] + bytes(20) + data[at + 20 :], 0
    for piece in _inflated(data):
        if (size := size + len(piece)) > MAX_FILE_BYTES:
            raise ValueError(f"it unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes")
    reader, out = sfnt.SFNTReader(io.BytesIO(data)), io.BytesIO()
    writer = sfnt.SFNTWriter(out, len(reader.tables), reader.sfntVersion)
    for tag in list(reader.tables):
        writer[tag] = reader[tag]
    writer.close()
    return out.getvalue()


def _inflated(data: bytes) -> Iterator[bytes]:
    """The tables of a WOFF or WOFF2, a little at a time."""
    import brotli
    from fontTools.ttLib import sfnt, woff2

    stream = io.BytesIO(data)
    if data.startswith(b"wOFF"):
        for entry in sfnt.SFNTReader(stream).tables.values():
            packed, inflate = data[entry.offset : entry.offset + entry.length], zlib.decompressobj().decompress
            yield inflate(packed, MAX_FILE_BYTES + 1) if entry.length < entry.origLength else packed
        return
    stream.seek(48)
    for _ in range(int.from_bytes(data[12:14])):
        woff2.WOFF2DirectoryEntry().fromFile(stream)
    packed, inflate = stream.read(int.from_bytes(data[20:24])), brotli.Decompressor().process
    yield from (inflate(packed[at : at + 64]) for at in range(0, len(packed), 64))


def face_count(data: bytes, file: object) -> int:
    """How many faces a plain font or collection holds."""
    if not data.startswith(b"ttcf"):
        return 1
    count = int.from_bytes(data[8:12])
    if len(data) < 12 + 4 * count:
        raise _truncated(file, data, "list of faces")
    if not 0 < count <= 1024:
        raise PxAssetError(file, f"the collection is damaged: it claims {count} faces")
    return count


def check_face(data: bytes, index: int, file: object) -> None:
    """Refuse a face whose tables are cut short or missing."""
    start = int.from_bytes(data[12 + 4 * index : 16 + 4 * index]) if data.startswith(b"ttcf") else 0
    end = start + 12 + 16 * int.from_bytes(data[start + 4 : start + 6])
    if end > len(data):
        raise _truncated(file, data, "list of tables")
    tags = set()
    for raw, _, offset, length in struct.iter_unpack(">4sIII", data[start + 12 : end]):
        tags.add(tag := raw.decode("latin-1"))
        if not raw.isascii():
            raise PxAssetError(file, f"the font is damaged: it lists a table named {tag!a}")
        if length and offset + length > len(data):
            raise _truncated(file, data, f"table {tag!r}")
    if not tags & PICTURE_TABLES and tags & UNDRAWN.keys():
        raise nothing_to_draw(tags, file)
    if missing := [tag for tag in _NEEDED if tag not in tags]:
        raise PxAssetError(file, f"the font is damaged: it has no {missing[0]!r} table")
    if not tags & PICTURE_TABLES:
        raise PxAssetError(file, "the font has neither outlines nor bitmaps")


def nothing_to_draw(tags: Collection[str], file: object) -> PxAssetError:
    """Why none of the glyphs of a font with these tables shows."""
    for tag, what in UNDRAWN.items():
        if tag in tags:
            return PxAssetError(file, f"the font's glyphs are only {what}, which can't be drawn", f"table {tag!r}")
    held = ", ".join(repr(tag) for tag in sorted(PICTURE_TABLES.intersection(tags)))
    return PxAssetError(file, "every glyph is blank: the font is damaged or empty", f"table {held}")


def _truncated(file: object, data: bytes, place: str) -> PxAssetError:
    return PxAssetError(file, f"the font is truncated: the file ends after {len(data):,} bytes", place)
