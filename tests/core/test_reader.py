from pathlib import Path

import pytest

from pxengine.core.errors import PxAssetError
from pxengine.core.reader import LINE, Field, TomlFile
from pxengine.core.xml import parse_xml

FILE = Path("a")


@pytest.mark.parametrize(
    ("root", "place"),
    [
        (Field(FILE, {"my list": [{}, {"x": "wide"}]}), "'my list'[1].x"),
        (Field(FILE, {"my list": [{}, {"x": "wide", LINE: "line 9, item"}]}), "line 9, item.x"),
        (TomlFile(FILE, '[["my list"]]\n[["my list"]]\nx = "wide"', 8), "line 3, 'my list'[1].x"),
    ],
)
def test_an_error_names_the_place_in_each_kind_of_file(root, place):
    first, second = root["my list"].items()
    assert first.get("x", 3).number() == 3
    with pytest.raises(PxAssetError) as caught:
        second["x"].number()
    assert (caught.value.file, caught.value.place, caught.value.cause) == ("a", place, "must be a number, not 'wide'")


def test_xml_is_read_in_the_encoding_that_it_declares():
    found = []
    parse_xml('<?xml version="1.0" encoding="windows-1251"?>\n<a b="Да"/>'.encode("cp1251"), FILE, found.append)
    assert [(element.attributes, element.line) for element in found] == [({"b": "Да"}, 2)]
    for encoding in ("shift_jis", "nonsense"):
        with pytest.raises(PxAssetError, match="save the file as UTF-8"):
            parse_xml(f'<?xml version="1.0" encoding="{encoding}"?><a/>'.encode(), FILE, found.append)
