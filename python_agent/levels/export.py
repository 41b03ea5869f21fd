"""A played level as files for other tools."""

import io
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from python_agent.config.schema import Render
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.files import write_atomically
from python_agent.levels.film import film
from python_agent.levels.schedule import schedule_csv
from python_agent.levels.tmx import tmx
from python_agent.pictures import PROGRAM_KEY

PLAYTEST_FIELDS = (
    "difficulty",
    "winnable",
    "real_game",
    "per_wave",
    "by_player",
    "replay",
    "rules",
    "panel",
    "difficulty_error",
    "pressure",
    "cheap_wins",
)


@dataclass(frozen=True)
class Played:
    """A program and its level JSON, `playtest` included."""

    program: str
    level: Message

    @classmethod
    def of(cls, program: str, level: Message, playtest: Message) -> "Played":
        fields = {name: playtest.get(name) for name in PLAYTEST_FIELDS}
        fields |= {name: playtest[name] for name in ("seed", "not_checked") if playtest.get(name)}
        return cls(program, {**level, "playtest": fields})


def _json(_godot: GodotClient, played: Played, _render: Render) -> bytes:
    lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in played.level.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _glb(godot: GodotClient, played: Played, _render: Render) -> bytes:
    return godot.glb(played.program, {**played.level, "program": played.program})


def _png(godot: GodotClient, played: Played, render: Render) -> bytes:
    pixels = godot.portrait(played.program, render.width, render.height, played.level["playtest"]["replay"])
    buffer = io.BytesIO()
    notes = PngInfo()
    notes.add_itxt(PROGRAM_KEY, played.program)
    Image.fromarray(pixels).save(buffer, "PNG", pnginfo=notes)
    return buffer.getvalue()


def _tscn(godot: GodotClient, played: Played, _render: Render) -> bytes:
    return godot.scene(played.program)


def _tmx(_godot: GodotClient, played: Played, _render: Render) -> bytes:
    return tmx(played.program, played.level)


def _gif(godot: GodotClient, played: Played, render: Render) -> bytes:
    return film(godot, played.program, played.level, render.width, render.height)


def _csv(godot: GodotClient, played: Played, _render: Render) -> bytes:
    return schedule_csv(played.level, godot.rules()["rules"])


FORMATS: dict[str, Callable[[GodotClient, Played, Render], bytes]] = {
    "glb": _glb,
    "png": _png,
    "gif": _gif,
    "tscn": _tscn,
    "tmx": _tmx,
    "json": _json,
    "csv": _csv,
}


def chosen_formats(formats: str | Iterable[str], also: Iterable[str] = ()) -> list[str]:
    """The endings in a list, or in text with commas. Those in `also` are allowed, and left out."""
    text = formats if isinstance(formats, str) else ",".join(formats)
    endings = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not endings or set(endings) - {*FORMATS, *also}:
        raise InputError(f"--to {text}: choose from {', '.join(FORMATS)}, with commas between them")
    return [ending for ending in endings if ending not in also]


def export_level(
    godot: GodotClient, played: Played, base: Path, formats: Iterable[str], render: Render
) -> list[Path]:
    """Write `base` with each format's ending, and return the paths."""
    paths = []
    for ending in formats:
        paths.append(base.with_name(f"{base.name}.{ending}"))
        write_atomically(paths[-1], FORMATS[ending](godot, played, render))
    return paths
