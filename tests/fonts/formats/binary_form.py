"""BMFont's binary form, from tags as the text form has them."""

import struct


def encode(tags, flags=0x40, charset=0, encoding="utf-8"):
    """`tags` are pairs of a name and a dict. In `flags`, 0x40 says that ids are code points."""

    def block(kind, name, pack):
        body = b"".join(pack(fields) for each, fields in tags if each == name)
        return struct.pack("<BI", kind, len(body)) + body

    def record(layout, keys):
        return lambda fields: struct.pack(layout, *(int(fields.get(key, 0)) for key in keys.split()))

    def info(fields):
        return struct.pack("<hBB10x", int(fields["size"]), flags, charset) + fields["face"].encode(encoding) + b"\0"

    return b"BMF\3" + b"".join(
        [
            block(1, "info", info),
            block(2, "common", record("<5HB4x", "lineHeight base scaleW scaleH pages packed")),
            block(3, "page", lambda fields: fields["file"].encode(encoding) + b"\0"),
            block(4, "char", record("<i4H3h2B", "id x y width height xoffset yoffset xadvance page chnl")),
            block(5, "kerning", record("<2ih", "first second amount")),
        ]
    )
