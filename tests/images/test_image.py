import copy
import gc
import pickle
import struct
import weakref
import zipfile
import zlib

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from pxengine import PxAssetError, PxImage
from pxengine.images.image import as_image
from pxengine.images.records import NEAREST
from pxengine.images.store import FRAMES
from tests.images.reference import noise, premultiply, sampled


@pytest.fixture
def png(tmp_path):
    Image.fromarray(noise(5, 3)).save(tmp_path / "a.png")
    return tmp_path / "a.png"


def first_pixel(source):
    return tuple(PxImage(source).to_array()[0, 0].tolist())


def test_a_file_loads_exactly(png):
    image = PxImage(png)
    assert (image.size, image.width, image.height, image.name) == ((5, 3), 5, 3, "a.png")
    assert (image.pivot, image.nine_slice, image.px_origin) == (None, None, (png, None))
    assert_array_equal(image.to_array(), noise(5, 3))


def test_a_resource_in_a_zip_loads(png, tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.write(png, "art/a.png")
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        assert_array_equal(as_image(zipfile.Path(archive, "art/a.png")).to_array(), noise(5, 3))


def test_every_colour_and_alpha_premultiplies_to_the_nearest_value():
    value, alpha = np.mgrid[:256, :256].astype(np.uint8)
    pixels = np.dstack([value, value, value, alpha])
    assert_array_equal(sampled(PxImage(pixels)), premultiply(pixels))


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_pillow_mode_loads(mode):
    if mode == "LAB":
        source = Image.new(mode, (2, 1), (255, 128, 128))
    elif mode.startswith("I;16"):
        source = Image.frombytes(mode, (2, 1), b"\xff" * 4)
    elif mode.startswith("BGR"):
        pytest.skip("Pillow has deprecated these modes")
    else:
        source = Image.new("LA" if mode == "La" else "RGBA" if mode == "RGBa" else "RGB", (2, 1), "white").convert(mode)
    assert min(first_pixel(source)) >= 253


@pytest.mark.parametrize(
    ("mode", "value", "name", "options", "expected"),
    [
        ("LA", (40, 90), "a.png", {}, (40, 40, 40, 90)),
        ("I;16", 0x8080, "a.png", {}, (128, 128, 128, 255)),
        ("I;16", 200, "a.png", {"transparency": 200}, (1, 1, 1, 0)),
        ("RGB", (1, 2, 3), "a.png", {"transparency": (1, 2, 3)}, (1, 2, 3, 0)),
        ("P", (9, 8, 7), "a.png", {"transparency": b"\x40"}, (9, 8, 7, 64)),
        ("P", (9, 8, 7), "a.gif", {"transparency": 0}, (9, 8, 7, 0)),
        ("CMYK", (255, 0, 0, 0), "a.tiff", {}, (0, 255, 255, 255)),
        ("F", 0.2, "a.tiff", {}, (51, 51, 51, 255)),
        ("RGBA", (1, 2, 3, 4), "a.tga", {}, (1, 2, 3, 4)),
        ("RGBA", (1, 2, 3, 4), "a.webp", {"lossless": True}, (1, 2, 3, 4)),
    ],
)
def test_files_keep_their_depth_and_transparency(tmp_path, mode, value, name, options, expected):
    Image.new(mode, (2, 2), value).save(tmp_path / name, **options)
    assert first_pixel(tmp_path / name) == expected


@pytest.mark.parametrize("name", ["a.png", "a.tiff"])
def test_exif_orientation_is_applied_once(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(noise(5, 3)).save(tmp_path / name, exif=exif)
    assert_array_equal(PxImage(tmp_path / name).to_array(), np.rot90(noise(5, 3), -1))


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.full((2, 3), 7, np.uint8), (7, 7, 7, 255)),
        (np.full((2, 3, 3), (1, 2, 3)), (1, 2, 3, 255)),
        (np.full((2, 3, 2), (9, 4), np.uint8), (9, 9, 9, 4)),
        (np.full((2, 3, 4), (1.0, 0.2, 0.0, 0.4)), (255, 51, 0, 102)),
        (np.ones((2, 3), bool), (255, 255, 255, 255)),
        (np.full((2, 3), 0x8080, np.uint16), (128, 128, 128, 255)),
    ],
)
def test_arrays(array, expected):
    assert (first_pixel(array), PxImage(array).size) == (expected, (3, 2))


def test_an_array_is_copied_whatever_its_strides():
    pixels = noise(5, 3)
    image = PxImage(pixels.swapaxes(0, 1)[::-1])
    pixels[:] = 0
    image.to_array()[:] = 0
    assert_array_equal(sampled(image), premultiply(np.rot90(noise(5, 3))))


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        (np.zeros((2, 2, 5)), ValueError, r"shape \(h, w\)"),
        (np.zeros((0, 2)), ValueError, "no pixels"),
        (np.zeros((1, 16385)), ValueError, "16,384 a side"),
        (np.full((2, 2), 256), ValueError, "from 0 to 255"),
        (np.full((2, 2), 200.0), ValueError, "from 0 to 1"),
        (np.full((2, 2), np.nan), ValueError, "nan"),
        (np.full((2, 2), "a"), TypeError, "numbers"),
        (None, TypeError, "a path, a Pillow image, a pygame surface or a numpy array"),
    ],
)
def test_bad_sources(source, error, words):
    with pytest.raises(error, match=words):
        PxImage(source)


def resized(data, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (None, "no such file"),
        (lambda data: b"", "empty"),
        (lambda data: b"hello, this is a text file", "not an image"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (lambda data: data[:70], "damaged"),
        (lambda data: resized(data, 20_000, 1), "20000x1 pixels, over the limit"),
        (lambda data: resized(data, 10_000, 10_000), "10000x10000 pixels, over the limit"),
        (lambda data: resized(data, 100_000, 100_000), "over the limit"),
    ],
)
def test_bad_files(png, spoil, words):
    bad = png.with_name("bad.png")
    if spoil:
        bad.write_bytes(spoil(png.read_bytes()))
    with pytest.raises(PxAssetError, match=f"bad.png: .*{words}"):
        PxImage(bad)


def test_a_path_gives_one_image_while_that_lives(png, monkeypatch):
    monkeypatch.chdir(png.parent)
    image = as_image(png)
    assert as_image("./a.png") is as_image("A.PNG") is as_image(image) is image
    gone = weakref.ref(image)
    del image
    assert gone() is None


def test_regions_and_filters_share_pixels():
    image = PxImage(noise(8, 6))
    region, sharp = image.region(2, 1, 5, 4).region(1, 1, 3, 2), image.with_filter("nearest")
    assert_array_equal(sampled(region), premultiply(noise(8, 6)[2:4, 3:6]))
    rows = [image.px_id, sharp.px_id]
    assert FRAMES.table.data["flags"][rows].tolist() == [0, NEAREST]
    assert_array_equal(*FRAMES.table.data["atlas"][rows])
    assert sharp.with_filter("nearest") is sharp


@pytest.mark.parametrize("box", [(-1, 0, 2, 2), (7, 0, 2, 2), (0, 0, 0, 2), (0, 0, 0.1, 2), (0, 5, 2, 2)])
def test_a_region_must_be_inside(box):
    with pytest.raises(ValueError, match="must"):
        PxImage(noise(8, 6)).region(*box)


def test_an_update_reaches_everything_that_shares_the_pixels_and_touches_only_them():
    image = PxImage(noise(8, 6))
    region = image.region(2, 1, 4, 4)
    smooth = region.with_filter(mipmaps=True)
    rows = image.px_id, region.px_id
    version = FRAMES.pages.version
    image.update(new := noise(8, 6, seed=1))
    assert (FRAMES.pages.version, FRAMES.pages._history[-1][3:]) == (version + 1, (8, 6))
    rows += (smooth.px_id,)
    image.region(0, 0, 3, 3).update(noise(3, 3, seed=2))
    new[:3, :3] = noise(3, 3, seed=2)
    assert (image.px_id, region.px_id, smooth.px_id) == rows
    assert_array_equal(sampled(image), premultiply(new))
    for part in (region, smooth):
        assert_array_equal(sampled(part), premultiply(new[1:5, 2:6]))


def test_a_bad_update_changes_nothing():
    image = PxImage(noise(8, 6))
    with pytest.raises(ValueError, match="must be 8x6 like the image, not 6x8"):
        image.update(noise(6, 8))
    assert_array_equal(image.to_array(), noise(8, 6))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda image: pickle.loads(pickle.dumps(image))])
def test_a_copy_outlives_the_original(duplicate):
    image = PxImage(noise(4, 4))
    assert image.px_id
    image = duplicate(image)
    gc.collect()
    other = PxImage(noise(4, 4, seed=1))
    assert other.px_id != image.px_id
    assert_array_equal(sampled(image), premultiply(noise(4, 4)))
