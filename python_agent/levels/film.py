"""A winning replay as an animated GIF: the busiest moments of its waves, at twice the game's speed."""

import io
import logging

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message

LONGEST_SIDE = 640
MOST_WAVES = 8
FRAMES_PER_WAVE = 16
FRAME_MILLISECONDS = 100
CLOSING_MILLISECONDS = 2000
NO_WIN = "No win is known, so this is the first wave with nothing built"

log = logging.getLogger(__name__)


def film(godot: GodotClient, program: str, level: Message, width: int, height: int) -> bytes:
    """`level` is level JSON with its playtest. The picture keeps its shape, and is shrunk if it is large."""
    shrink = min(1.0, LONGEST_SIDE / max(width, height))
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    playtest, last = level["playtest"], len(level["waves"])
    moves, waves = playtest["replay"], np.linspace(last, 1, min(last, MOST_WAVES)).round()[::-1].tolist()
    if not playtest["winnable"]:
        log.warning("%s", NO_WIN)
        moves, waves = [[0, "wave"]], [1]
    frames = []
    for wave in waves:
        clip = godot.clip(program, moves, int(wave), FRAMES_PER_WAVE, size)
        for pixels, caption in zip(clip["frames"], clip["captions"], strict=True):
            frames.append(_captioned(pixels, caption if playtest["winnable"] else NO_WIN))
    return _gif(frames)


def _captioned(pixels: np.ndarray, caption: str) -> Image.Image:
    frame = Image.fromarray(pixels)
    size = max(6, min(frame.size) // 26)
    font = ImageFont.load_default(size)
    ImageDraw.Draw(frame).text(
        (size * 0.8, size * 0.6), caption, "white", font, stroke_width=size // 9 + 1, stroke_fill="#1b2036"
    )
    return frame


def _gif(frames: list[Image.Image]) -> bytes:
    # With one palette and no dithering, what stands still keeps its bytes, and is stored once.
    sample = Image.fromarray(
        np.concatenate([np.asarray(frame)[::2, ::2] for frame in frames[::-FRAMES_PER_WAVE]])
    )
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(rest) + [CLOSING_MILLISECONDS]
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return buffer.getvalue()
