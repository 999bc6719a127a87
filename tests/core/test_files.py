import zipfile

import pytest

from pxengine.core import files
from pxengine.core.errors import PxAssetError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_loads_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a").write_bytes("é\r\nb\rc".encode(encoding))
    assert files.read_text(tmp_path / "a") == "é\nb\nc"


@pytest.mark.parametrize("reference", ["Art/My Hero.png", "art\\my hero.PNG", "C:\\Users\\me\\game\\Art\\My Hero.png"])
def test_references_forgive_case_and_other_computers(tmp_path, reference):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.writestr("data/sheet.json", "{}")
        archive.writestr("data/Art/My Hero.png", "picture")
        archive.extractall(tmp_path)
    for folder in (tmp_path, zipfile.Path(tmp_path / "game.zip")):
        assert files.read_bytes(files.find_beside(folder / "data/sheet.json", reference)) == b"picture"
        assert files.find_beside(folder / "data/sheet.json", "other.png") is None


def test_unreadable_files_name_the_cause(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "big").write_bytes(b"\xff" * 11)
    for name, cause in (("none", "no such file"), ("empty", "empty"), ("", "folder"), ("big", "limit of 10")):
        with pytest.raises(PxAssetError, match=cause):
            files.read_bytes(files.locate(tmp_path / name), limit=10)
    with pytest.raises(PxAssetError, match="line 2, column 1"):
        files.parse_json("[1,\n", "a.json")
