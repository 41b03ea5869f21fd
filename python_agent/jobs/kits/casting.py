"""Guesses what each model of a kit is for, from its shape and the English words of its name."""

from collections.abc import Iterable, Sequence
from typing import Any

from python_agent.jobs.kits.models import Model, words_of

# Each list has the best word first.
TOWERS = "tower turret weapon cannon ballista catapult gun mortar"
ENEMIES = "enemy monster ufo skeleton zombie orc goblin slime robot character creature"
BASES = "castle keep fort fortress citadel palace townhall headquarters hq church house home building"
SPAWNS = "portal spawn gate cave mine crypt tunnel garage"
ROADS = "road path street track tile"
ROAD_SHAPES = {
    "straight": "straight",
    "corner": "corner bend curve turn",
    "junction": "split junction tsplit fork tee",
    "crossing": "crossing intersection crossroad crossroads cross",
    "end": "end deadend",
}
GROUNDS = "grass ground tile floor terrain sand dirt snow"
SCENERY = {
    "trees": "tree trees pine palm oak forest",
    "rocks": "rock rocks stone stones boulder",
    "resource": "crystal crystals gem ore",
}
AFLOAT = "waterlily lily waterplant reed reeds boat"
CLUTTER = "barrel crate sack bush flower flowers mushroom"
# Pieces of something larger, and things that only look like the role by name.
PARTS = "bottom middle top roof base part ammo projectile arrow bullet cut stump destroyed wall fence weapons"
NO_SCENERY = f"{PARTS} hill hills mountain building resource"
NO_ROAD = "river water rail inner outer large slope bridge spawn"
LIKE_NAMES = {"archer": "archery archeryrange ballista crossbow bow", "cannon": "catapult mortar gun"}
TEAM_COLOURS = {"blue", "red", "green", "yellow"}
MOST_PROPS, MOST_TILES = 8, 4
# Above this share of its width, a square model is a building or has one on it.
FLAT = 0.35


def draft_manifest(
    models: Sequence[Model], theme: str, lines: Sequence[str], enemies: Sequence[str]
) -> dict[str, Any]:
    """`lines` and `enemies` are the rules' own. A key that nothing suits is left out."""
    tiles = _tiles([model for model in models if model.is_square])
    laid = {model for listed in tiles.values() for model in listed}
    free = _in_one_colour(model for model in models if model not in laid)
    things = [model for model in free if not model.is_rigged]
    walkers = [one for one in free if one.is_rigged] or _named(free, ENEMIES, f"{PARTS} beam")
    landmarks = {
        "base": _named(things, BASES, f"{PARTS} {TOWERS} {SPAWNS}"),
        "spawn": _named(things, SPAWNS, PARTS),
    }
    manifest = {
        "format": 1,
        "theme": theme,
        "palette": _palette(tiles),
        "tiles": {kind: _files(listed) for kind, listed in tiles.items()},
        "towers": _cast(lines, _named(things, TOWERS, PARTS), things),
        "enemies": _cast(enemies, walkers, []),
        **{key: found[0].file for key, found in landmarks.items() if found},
        "props": _props([one for one in things if not one.is_square], tiles),
    }
    return {key: value for key, value in manifest.items() if value}


def _named(models: Iterable[Model], words: str, but: str = "") -> list[Model]:
    """Best word first, then the plainest name."""
    wanted = words.split()

    def rank(model: Model) -> tuple[int, int]:
        return min(wanted.index(word) for word in model.words if word in wanted), len(model.words)

    suited = (one for one in models if set(one.words) & set(wanted) and not set(one.words) & set(but.split()))
    return sorted(suited, key=rank)


def _in_one_colour(models: Iterable[Model]) -> list[Model]:
    """Kits repeat a model for each team, and in each format."""
    kept: dict[str, Model] = {}
    for model in models:
        name = model.name.lower()
        for colour in TEAM_COLOURS & set(model.words):
            name = name.replace(colour, "")
        kept.setdefault(name, model)
    return list(kept.values())


def _tiles(squares: Sequence[Model]) -> dict[str, list[Model]]:
    roads = _named(squares, ROADS, NO_ROAD)
    tiles = {
        shape: sorted(_named(roads, words), key=lambda one: (len(one.words), one.height))[:1]
        for shape, words in ROAD_SHAPES.items()
    }
    others = " ".join([*ROAD_SHAPES.values(), *SCENERY.values(), NO_ROAD, "road path"])
    flat = [one for one in _named(squares, GROUNDS, others) if one.height < FLAT]
    tiles["ground"] = sorted(flat, key=lambda one: len(one.words))[:1]
    for ground in tiles["ground"]:
        # Those of the same family: `grass-trees` for `grass`, and not `snow-tile-tree` for `tile`.
        kin = [one for one in squares if one.words[: len(ground.words)] == ground.words]
        tiles |= {kind: _named(kin, words)[:MOST_TILES] for kind, words in SCENERY.items()}
    return {kind: listed for kind, listed in tiles.items() if listed}


def _palette(tiles: dict[str, list[Model]]) -> dict[str, str]:
    """For frames, and for what is still sculpted."""
    colours = {"ground": f"#{tiles['ground'][0].colour}"} if "ground" in tiles else {}
    return colours | ({"road": f"#{tiles['straight'][0].road_colour}"} if "straight" in tiles else {})


def _cast(names: Sequence[str], models: Sequence[Model], others: Sequence[Model]) -> dict[str, str]:
    """By name, or else in turn. None is used twice, since players must tell them apart."""
    cast: dict[str, Model] = {}
    for name in names:
        words = " ".join(f"{word} {LIKE_NAMES.get(word, '')}" for word in words_of(name))
        suited = _named([*models, *others], words, PARTS)
        if found := next((one for one in suited if one not in cast.values()), None):
            cast[name] = found
    left = [one for one in models if one not in cast.values()]
    cast |= dict(zip((name for name in names if name not in cast), left, strict=False))
    return {name: cast[name].file for name in names if name in cast}


def _props(things: Sequence[Model], tiles: dict[str, list[Model]]) -> list[dict[str, Any]]:
    def rule(on: str, words: str, **keys: Any) -> dict[str, Any]:
        return {"on": on, "models": _files(_named(things, words, NO_SCENERY)[:MOST_PROPS]), **keys}

    rules = [rule(kind, words, groups=[[1.6]]) for kind, words in SCENERY.items() if kind not in tiles]
    rules.append(rule("water", AFLOAT, density=0.3, groups=[[0.6, 0.5]]))
    rules.append(rule("open", CLUTTER, beside="road", density=0.12, groups=[[0.45]]))
    return [one for one in rules if one["models"]]


def _files(models: Sequence[Model]) -> list[str]:
    return [model.file for model in models]
