"""Which part of a level each mark on a map is: as `--use` says, or else as its names do."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from python_agent.config.keys import choice_advice
from python_agent.errors import InputError
from python_agent.jobs.importing.marks import Mark, by_layer

# A name's words are tried against these in order, so that "path start" is a spawn and no road.
WORDS = {
    "spawn": "spawn spawner start entry entrance",
    "base": "base goal exit end finish castle",
    "slot": "slot tower turret build buildable buildspot placeable plantable placement spot plot",
    "road": "road path track route lane waypoint trail",
    "resource": "resource",
    "water": "water lake river",
    "trees": "tree forest",
    "rocks": "rock",
    "height": "height",
    "ignore": "",
}
NEGATIONS = {"no", "non", "not"}
# Games hide the layers that only their code reads, so a hidden mark may stand in where none is shown.
NEEDED = ("road", "slot", "spawn", "base")
MOST_LISTED = 12
_TILES = re.compile(r"tile:\s*\d{1,9}(-\d{1,9})?(\s*,\s*\d{1,9}(-\d{1,9})?)*")

log = logging.getLogger(__name__)


def by_role(marks: Sequence[Mark], uses: Sequence[str]) -> dict[str, list[Mark]]:
    """Every choice is logged, and so is what was left out."""
    told = [_use(use, marks) for use in uses]
    roles: dict[str | None, list[Mark]] = defaultdict(list)
    for mark in marks:
        role = next((role for role, what in told if _is_meant(mark, what)), None)
        if role is None:
            named = next(filter(None, map(_role_named, mark.names)), None)
            role = None if named in dict(told) else named
        # Water and rocks may be drawn as lines, and "base" is as often the ground's layer as the goal's.
        is_ground = role in ("spawn", "base") and mark.shape == "tiles" and _layer_tiles(mark, marks) > 16
        fits = mark.shape != "other" and (mark.shape != "line" or role == "road") and not is_ground
        if role == "height" and not re.fullmatch(r"-?\d{1,9}", str(mark.properties.get("height"))):
            fits = False
        roles[role if fits or role == "ignore" else None].append(mark)
    if not roles["road"] and (lines := [mark for mark in roles[None] if mark.shape == "line"]):
        log.warning("nothing is named as a road, so taking the polylines for roads")
        roles["road"], roles[None] = lines, [mark for mark in roles[None] if mark.shape != "line"]
    for role in WORDS:
        if role != "ignore":
            roles[role] = _live(role, roles[role], [what for named, what in told if named == role])
        if roles[role]:
            log.info("%s: %s", role, described(roles[role]))
    if roles[None]:
        log.warning(
            "left out: %s. `--use ROLE=NAME` or `--use ROLE=tile:N` maps one.", described(roles[None])
        )
    return {role: roles[role] for role in WORDS}


def _live(role: str, marks: list[Mark], asked: Sequence[str]) -> list[Mark]:
    names = [what for what in asked if not _TILES.fullmatch(what)]
    live = [mark for mark in marks if not mark.is_hidden or any(_is_meant(mark, what) for what in names)]
    if marks and not live and role in NEEDED:
        log.warning("no %s is shown, so taking what is hidden", role)
        return marks
    if left_out := set(marks).difference(live):
        hidden = described([mark for mark in marks if mark in left_out])
        log.warning("hidden, so left out: %s. `--use %s=NAME` takes it.", hidden, role)
    return live


def pair_name(mark: Mark) -> tuple[str, ...]:
    """What is left of a spawn's or a base's name without its role, as `a` of `spawn_a` and `ExitA`."""
    roles = f"{WORDS['spawn']} {WORDS['base']} point".split()
    words = [word for name in mark.own_names for word in _words(name)]
    return tuple(word for word in words if word.removesuffix("s") not in roles)


def described(marks: Sequence[Mark]) -> str:
    parts = []
    for name, found in by_layer(marks).items():
        tiles = sorted(mark.tile or 0 for mark in found if mark.shape == "tiles")
        content = f"tiles {as_ranges(tiles, ', ')}" if tiles else f"objects: {len(found)}"
        parts.append(f"layer {name!r} ({content if len(found[0].points) else 'a picture'})")
    return _listed(parts) or "nothing"


def as_ranges(numbers: Iterable[int], separator: str = ",") -> str:
    """`1,2,5-9`"""
    runs = groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])
    spans = [[str(number) for _, number in run] for _, run in runs]
    return separator.join(
        f"{span[0]}-{span[-1]}" if len(span) > 4 else separator.join(span) for span in spans
    )


def _listed(items: Iterable[str]) -> str:
    items = list(items)
    return ", ".join(items[:MOST_LISTED] + ["..."] * (len(items) > MOST_LISTED))


def _layer_tiles(mark: Mark, marks: Sequence[Mark]) -> int:
    """How many tiles have the role for the same reason as this mark."""
    return sum(len(other.points) for other in marks if other.shape == "tiles" and other.names == mark.names)


def _use(use: str, marks: Sequence[Mark]) -> tuple[str, str]:
    role, _, what = (part.strip().casefold() for part in use.partition("="))
    role = next((name for name in WORDS if role.removesuffix("s") == name.removesuffix("s")), role)
    if role not in WORDS or not what:
        raise InputError(
            f"--use {use}: write ROLE=NAME or ROLE=tile:N; for ROLE, {choice_advice(role, WORDS)}"
        )
    if not any(_is_meant(mark, what) for mark in marks):
        raise InputError(f"--use {use}: the map has no such layer, class or tile. It has {described(marks)}")
    return role, what


def _is_meant(mark: Mark, what: str) -> bool:
    if not _TILES.fullmatch(what):
        return what in (name.strip().casefold() for name in mark.names)
    ranges = re.findall(r"(\d+)(?:-(\d+))?", what)
    return any(int(first) <= (mark.tile or -1) <= int(last or first) for first, last in ranges)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", str(name))]


def _role_named(name: str) -> str | None:
    words = {word.removesuffix("s") for word in _words(name)}
    # A "tower base" is what a tower stands on.
    words -= {"base"} if words & set(WORDS["slot"].split()) else set()
    return next((role for role in WORDS if words & set(WORDS[role].split()) and not words & NEGATIONS), None)
