"""Reads people's pictures as the 8-bit RGB that a viewer would show on a white page."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from python_agent.errors import InputError

MAX_PIXELS = 120_000_000
# Under this key, an exported PNG or Tiled map holds its level's program.
PROGRAM_KEY = "towerforge-level"
ENDINGS = (".png", ".jpg", ".jpeg")

_LIGHT = 200
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")


def read_picture(
    path: Path | str, size: tuple[int, int] | None = None, *, keeps_light_ink: bool = False
) -> np.ndarray:
    """The upright picture as uint8 [height, width, 3], stretched to `size` (width, height) if given.

    With `keeps_light_ink`, what would vanish on a white page is put on a black one.
    """
    with opened_picture(path) as image:
        if size:
            # JPEG can decode at a fraction of its size. Square, because EXIF may yet swap the sides.
            image.draft(None, (4 * max(size),) * 2)
        ImageOps.exif_transpose(image, in_place=True)
        picture = _on_a_page(eight_bit(image), keeps_light_ink)
    if size:
        picture = picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3.0)
    return np.array(picture)


@contextmanager
def opened_picture(path: Path | str) -> Iterator[Image.Image]:
    """The picture as stored. A failure to open it, or to decode it inside the block, is an `InputError`."""
    too_large = f"{path}: more than {MAX_PIXELS // 10**6} million pixels; save a smaller copy"
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except UnidentifiedImageError:
        raise InputError(f"{path}: not a picture that can be read; save it as PNG or JPEG") from None
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: {error.strerror}; give a readable picture file") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{path}: the picture is damaged ({error}); save it again") from None


def program_in(path: Path | str) -> str | None:
    """The level program in a readable picture, if Towerforge exported it."""
    with Image.open(path, formats=_FORMATS) as image:
        return image.info.get(PROGRAM_KEY)


def pictures_in(folder: Path | str, endings: tuple[str, ...] = ENDINGS) -> list[Path]:
    """The files with those endings directly in a folder, by name, without hidden ones."""
    try:
        entries = sorted(Path(folder).iterdir())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; give a folder of PNG or JPEG pictures") from None
    found = [
        path
        for path in entries
        if path.suffix.lower() in endings and not path.name.startswith(".") and path.is_file()
    ]
    if not found:
        raise InputError(f"{folder}: no pictures here; add files that end in {', '.join(endings)}")
    return found


def eight_bit(image: Image.Image) -> Image.Image:
    """Pillow clips 16-bit grey at 255 when it converts, which would turn nearly everything white."""
    if not image.mode.startswith("I"):
        return image
    values = np.asarray(image)
    grey = (values.clip(0, 65535) >> 8).astype(np.uint8)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _on_a_page(image: Image.Image, keeps_light_ink: bool) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer = image.convert("RGBA")
    page = Image.new("RGB", image.size, "black" if keeps_light_ink and _is_light_ink(layer) else "white")
    page.paste(layer, mask=layer)
    return page


def _is_light_ink(layer: Image.Image) -> bool:
    """Whether it is mostly clear, and most of the rest would vanish on white."""
    drawn = layer.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    counts = layer.convert("L").histogram(drawn)
    return sum(counts[_LIGHT:]) > sum(counts) / 2 and sum(counts) < layer.width * layer.height / 2
