"""An order for levels, checked, and turned into a brief for each."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np

from python_agent.config.keys import choice_advice
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.learning.tasks.curriculum import LEAST_SIDE
from python_agent.levels.brief import CELL_PIXELS, Brief, Target, road_cells
from python_agent.levels.kept import PARTS, Kept
from python_agent.levels.reading import read_levels
from python_agent.pictures import program_in
from python_agent.sketches import read_ink, read_sketch

MOST_LEVELS = 100_000
MOST_TRIES = 1000
MOST_ROADS = 4
MOST_SIDE = 32
WAVES = (5, 50)
PACINGS = ("rising", "peaks", "boss")
LEAST_ROAD, LEAST_SLOTS = 8, 6
MOST_RESOURCES = 10
RENDER_SIDE = 64
ROADS_TRIED, MOST_ROADS_MISSED = 16, 13
_RECTANGLE = re.compile(r"(\d{1,3})x(\d{1,3})\+(\d{1,3})\+(\d{1,3})")

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Order:
    """What `generate` is asked for. Each field is the option of that name; `source` is `--from`."""

    count: int = 1
    # A pair is a campaign, which rises from the first to the second.
    difficulty: float | tuple[float, float] = 0.4
    size: tuple[int, int] | None = None
    road_length: int | None = None
    roads: int | None = None
    theme: str | None = None
    resources: float | None = None  # For each 100 cells.
    like: Path | str | None = None
    source: Path | str | None = None
    # Names of parts, and at most one rectangle, written WxH+X+Y.
    keep: Sequence[str] = ()
    seed: int = 0
    tries: int = 8
    # Of so many parts, the one to make, counting from 1.
    shard: tuple[int, int] = (1, 1)
    # These need a designer of version 2. Unset, they are 10 waves, `rising`, and all that the rules have.
    waves: int | None = None
    pacing: str | Sequence[float] | None = None
    enemies: Sequence[str] = ()
    towers: Sequence[str] = ()

    def __post_init__(self) -> None:
        if problems := list(self._problems()):
            raise InputError("\n".join(problems))

    @property
    def numbers(self) -> range:
        """Which of the order's levels this shard makes, counting from 0."""
        part, parts = self.shard
        return range(self.count * (part - 1) // parts, self.count * part // parts)

    @property
    def difficulties(self) -> list[float]:
        low, high = np.broadcast_to(self.difficulty, 2)
        return np.linspace(low, high, self.count)[self.numbers].round(4).tolist()

    def _problems(self) -> Iterator[str]:
        ranges: list[tuple[str, object, float, float]] = [
            ("count", self.count, 1, MOST_LEVELS),
            ("difficulty", self.difficulty, 0, 1),
            ("size", self.size if self.source is None else None, LEAST_SIDE, MOST_SIDE),
            ("road-length", self.road_length, LEAST_ROAD, MOST_SIDE**2),
            ("roads", self.roads, 1, MOST_ROADS),
            ("resources", self.resources, 0, MOST_RESOURCES),
            ("seed", self.seed, 0, 2**63 - 1),
            ("tries", self.tries, 1, MOST_TRIES),
            ("waves", self.waves, *WAVES),
        ]
        for option, given, least, most in ranges:
            values = [] if given is None else np.ravel(np.array(given, object)).tolist()
            if not all(least <= value <= most for value in values):
                shown = ("x" if option == "size" else ":").join(map(str, values))
                wanted = "sides" if option == "size" else "a value"
                yield f"--{option} {shown}: give {wanted} from {least} to {most}"
        if np.ravel(self.difficulty)[0] > np.ravel(self.difficulty)[-1]:
            yield "--difficulty: a campaign rises, so give the lower value first"
        if not 1 <= self.shard[0] <= self.shard[1] <= max(self.count, 1):
            yield f"--shard {self.shard[0]}/{self.shard[1]}: give I/N, where 1 <= I <= N <= --count"
        if self.pacing is not None and curve_of(self.pacing) is None:
            shown = self.pacing if isinstance(self.pacing, str) else ",".join(map(str, self.pacing))
            yield f"--pacing {shown[:80]}: give {', '.join(PACINGS)}, or 2 to 50 numbers such as 1,2,1,3"
        if "waves" in (word.strip().lower() for word in self.keep) and (
            self.waves or self.pacing or self.enemies
        ):
            yield "--waves, --pacing and --enemies: the kept waves decide that; leave them out"
        if (self.source is None) == bool(self.keep):
            yield "--from and --keep go together, as in --from my.level --keep roads,slots"


def curve_of(pacing: str | Sequence[float]) -> str | list[float] | None:
    """A name or a list of numbers, as the addon takes it; None if it is neither."""
    if isinstance(pacing, str) and pacing.strip().lower() in PACINGS:
        return pacing.strip().lower()
    try:
        heights = list(map(float, words_in(pacing) if isinstance(pacing, str) else pacing))
    except (ValueError, TypeError):
        return None
    return heights if 2 <= len(heights) <= WAVES[1] and all(0 <= one < 1e18 for one in heights) else None


def words_in(listed: str | Sequence[str]) -> list[str]:
    return re.findall(r"[^\s,;]+", listed if isinstance(listed, str) else " ".join(listed))


def wave_keys(godot: GodotClient, order: Order) -> Message:
    """What the order says of the waves, as keys of the addon's brief."""
    keys: Message = {"waves": order.waves, "pacing": None if order.pacing is None else curve_of(order.pacing)}
    for option in ("enemies", "towers"):
        known = godot.facts[option]
        keys[option] = [_named(option, word, known) for word in _names_in(getattr(order, option), known)]
    return {key: value for key, value in keys.items() if value}


def _names_in(listed: str | Sequence[str], known: Sequence[str]) -> Iterator[str]:
    """A space parts two names, unless the rules have one name of those words."""
    for item in re.split("[,;]", listed if isinstance(listed, str) else ",".join(listed)):
        whole = "_".join(item.split())
        yield from [whole] if whole.casefold() in map(str.casefold, known) else item.split()


def _named(option: str, word: str, known: Sequence[str]) -> str:
    """Rules for a studio's own playtester may have no towers, and then any name passes."""
    alike = [name for name in known if name.casefold() == word.casefold()]
    if word in known or not known or len(alike) == 1:
        return word if word in known or not known else alike[0]
    raise InputError(f"--{option} {word[:80]}: {choice_advice(word, known)}")


def briefs_for(godot: GodotClient, order: Order) -> list[Brief]:
    brief = Brief(theme=order.theme and order.theme.lower())
    if brief.theme is not None and brief.theme not in godot.facts["themes"]:
        raise InputError(f"--theme {order.theme}: {choice_advice(brief.theme, godot.facts['themes'])}")
    if order.like is not None:
        brief = _pictured(godot, brief, Path(order.like), order.size)
    if order.source is not None:
        [program], [found] = read_levels(godot, [Path(order.source)])
        kept = _kept(program, found["level"], order)
        theme = kept.level["theme"] if "theme" in kept.parts else brief.theme
        brief = replace(_shaped_like(brief, kept.level), kept=kept, theme=theme)
    width, height = size = tuple(order.size or brief.size)
    resources = None if order.resources is None else round(order.resources * width * height / 100)
    brief = replace(
        brief,
        size=(size[0], size[1]),
        road_length=order.road_length,
        roads=order.roads or brief.roads,
        resources=resources,
    )
    if order.like is not None and brief.target is not None and program_in(order.like) is None:
        brief = _traced(godot, brief, brief.target, order)
    # Whoever gives packs and names no theme wants theirs, in turn.
    themes = cycle([brief.theme] if brief.theme else list(godot.facts["packs"]) or [None])
    return [replace(brief, difficulty=difficulty, theme=next(themes)) for difficulty in order.difficulties]


def _pictured(godot: GodotClient, brief: Brief, path: Path, size: tuple[int, int] | None) -> Brief:
    pixels = read_sketch(path, MOST_SIDE * CELL_PIXELS * 2)
    program = program_in(path)
    found = {} if program is None else godot.inspect([program])[0]
    if program is None or "level" not in found:
        return replace(brief, target=Target(pixels))
    # An exported picture shows its level at an angle, so the level is drawn again from above.
    level = found["level"]
    fits = all(LEAST_SIDE <= side <= MOST_SIDE for side in level["size"])
    road = road_cells(level) if fits and (size is None or list(size) == level["size"]) else None
    brief = replace(brief, target=Target(godot.frames([program], RENDER_SIDE)[0], road))
    if brief.theme is None and level["theme"] in godot.facts["packs"]:
        brief = replace(brief, theme=level["theme"])
    return _shaped_like(brief, level) if fits else brief


def _traced(godot: GodotClient, brief: Brief, target: Target, order: Order) -> Brief:
    """The roads of a clear drawing are kept as they are drawn, unless the order asks for other roads."""
    from python_agent.levels.tracing import Drawing

    drawing = None if (ink := read_ink(order.like or "")) is None else Drawing(ink, brief.size)
    brief = replace(brief, target=replace(target, drawing=drawing))
    if drawing is None or not (roads := drawing.roads(MOST_ROADS)):
        log.warning("%s has no clear line to trace, so the designer guesses its road; check that", order.like)
        return brief
    if brief.kept or order.road_length or order.roads not in (None, len(roads)):
        return brief
    paved = frozenset(cell for road in roads for cell in road)
    free = [cell for cell in np.ndindex(brief.size) if cell not in paved]
    if len(free) < LEAST_SLOTS:
        return brief
    if len(roads) > 1 or drawing.marks:
        ways = ", and ".join("from {},{} to {},{}".format(*road[0], *road[-1]) for road in roads)
        marks = f", leaving out {drawing.marks} smaller marks" * bool(drawing.marks)
        log.warning("%s is read as roads %s%s", order.like, ways, marks)
    # A program needs a slot, but only its roads are kept.
    level = {
        "size": brief.size,
        "roads": roads,
        "slots": free[:1],
        "resources": [],
        "scenery": {},
        "waves": [],
    }
    [found] = godot.inspect([program := godot.transcribe(level)])
    kept = Kept(program, found["level"], ("roads",))
    return replace(brief, roads=len(roads), kept=kept, target=replace(target, road=paved, drawing=drawing))


def _shaped_like(brief: Brief, level: Message) -> Brief:
    return replace(brief, size=(level["size"][0], level["size"][1]), roads=len(level["roads"]))


def _kept(program: str, level: Message, order: Order) -> Kept:
    (columns, rows), parts, rectangle = level["size"], [], None
    for word in (word.strip().lower() for word in order.keep):
        if match := _RECTANGLE.fullmatch(word):
            width, height, x, y = map(int, match.groups())
            if rectangle or not (0 < width <= columns - x and 0 < height <= rows - y):
                raise InputError(f"--keep {word}: give one rectangle that lies on the {columns}x{rows} map")
            rectangle = x, y, width, height
        elif word in PARTS:
            parts.append(word)
        else:
            raise InputError(f"--keep {word}: {choice_advice(word, PARTS)} (a rectangle is written WxH+X+Y)")
    fixed = {
        "size": order.size and list(order.size) != level["size"],
        "roads": "roads" in parts and order.roads not in (None, len(level["roads"])),
        "road-length": "roads" in parts and order.road_length not in (None, len(level["roads"][0])),
        "theme": "theme" in parts and (order.theme or level["theme"]).lower() != level["theme"],
        "resources": "resources" in parts and order.resources is not None,
    }
    if clashes := [f"--{option}" for option, clash in fixed.items() if clash]:
        raise InputError(f"{', '.join(clashes)}: what is kept of {order.source} decides that; leave it out")
    return Kept(program, level, tuple(parts), rectangle)


def check_briefs(godot: GodotClient, briefs: Sequence[Brief]) -> None:
    """Refuse one that the addon refuses, or whose road cannot be as long as it asks. No game is played."""
    for brief in briefs:
        plain = replace(brief, designer=2, target=None, skins=None)
        tries = [
            plain.for_the_loop() | {"seed": seed, "holds": "roads"}
            for seed in range(ROADS_TRIED if brief.road_length else 1)
        ]
        laid = godot.lay({}, tries)
        missed = [len(one["roads"][0]) for one in laid if "road_length" in one["flaws"]]
        if brief.target is None and len(missed) > MOST_ROADS_MISSED:
            nearest = min(missed, key=lambda cells: abs(cells - (brief.road_length or 0)))
            raise InputError(
                f"--road-length {brief.road_length}: no such road fits {brief.size[0]}x{brief.size[1]}; "
                f"the nearest has {nearest} cells"
            )
