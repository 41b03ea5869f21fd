"""Pictures as people save them are read as a viewer shows them."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from python_agent.errors import InputError
from python_agent.pictures import pictures_in, read_picture

RED = Image.new("RGB", (8, 6), (200, 30, 30))
DEEP_GREY = Image.fromarray(np.full((6, 8), 100 * 257, np.uint16))


@pytest.mark.parametrize(
    ("name", "image", "options", "colour"),
    [
        ("grey.png", Image.new("L", (8, 6), 90), {}, (90, 90, 90)),
        ("one-bit.png", Image.new("1", (8, 6), 1), {}, (255, 255, 255)),
        ("paletted.png", RED.quantize(), {}, (200, 30, 30)),
        ("paletted-clear.png", RED.quantize(), {"transparency": 0}, (255, 255, 255)),
        ("deep.png", DEEP_GREY, {}, (100, 100, 100)),
        ("deep-clear.png", DEEP_GREY, {"transparency": 100 * 257}, (255, 255, 255)),
        ("half-clear.png", Image.new("RGBA", (8, 6), (0, 0, 255, 128)), {}, (127, 127, 255)),
        ("grey-clear.png", Image.new("LA", (8, 6), (0, 0)), {}, (255, 255, 255)),
        ("print café.JPG", RED.convert("CMYK"), {"quality": 100}, (200, 30, 30)),
        ("misnamed.png", RED, {"format": "JPEG", "quality": 100}, (200, 30, 30)),
    ],
)
def test_every_mode_becomes_rgb_on_white(tmp_path, name, image, options, colour):
    image.save(tmp_path / name, **options)
    picture = read_picture(tmp_path / name)
    assert (picture.shape, picture.dtype) == ((6, 8, 3), np.uint8)
    assert np.abs(picture - np.array(colour)).max() <= 2


@pytest.mark.parametrize(("size", "shape"), [(None, (800, 400, 3)), ((16, 24), (24, 16, 3))])
def test_a_photo_is_turned_upright(tmp_path, size, shape):
    stored = Image.new("RGB", (800, 400), "black")
    stored.paste("white", (0, 0, 400, 400))
    exif = Image.Exif()
    exif[0x0112] = 6  # A quarter turn clockwise brings the left half to the top.
    stored.save(tmp_path / "photo.jpg", exif=exif)
    picture = read_picture(tmp_path / "photo.jpg", size)
    assert picture.shape == shape
    assert picture[0].min() > 240 and picture[-1].max() < 15


def test_one_pixel_is_stretched_to_the_size_asked(tmp_path):
    RED.resize((1, 1)).save(tmp_path / "dot.png")
    assert read_picture(tmp_path / "dot.png", (5, 4)).tolist() == [[[200, 30, 30]] * 5] * 4


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    path = tmp_path / "vast.png"
    RED.save(path)
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"vast\.png: more than 120 million pixels"):
        read_picture(path)


def test_unreadable_files_are_named(tmp_path, sketches):
    Image.fromarray(sketches(1)[0]).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:500])
    (tmp_path / "text.png").write_text("hello")
    (tmp_path / "folder.png").mkdir()
    for name, reason in {
        "cut": "damaged",
        "text": "not a picture",
        "folder": "file",
        "gone": "no such",
    }.items():
        with pytest.raises(InputError, match=rf"{name}\.png: .*{reason}"):
            read_picture(tmp_path / f"{name}.png")


def test_a_folder_lists_only_its_visible_pictures(tmp_path):
    (tmp_path / "inner.png").mkdir()
    for name in ("Thumbs.db", "._b.JPG", "notes.txt"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="no pictures here"):
        pictures_in(tmp_path)
    for name in ("c.jpeg", "b.JPG", "a é.png"):
        (tmp_path / name).touch()
    assert [path.name for path in pictures_in(tmp_path)] == ["a é.png", "b.JPG", "c.jpeg"]
    with pytest.raises(InputError, match="missing"):
        pictures_in(tmp_path / "missing")
