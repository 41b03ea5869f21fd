"""Carries out an order: the levels' files, and a report on the set."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError, SetupError, TowerforgeError
from python_agent.files import replacing, write_atomically, write_json
from python_agent.jobs.generation.authors import Author, author_for
from python_agent.jobs.generation.batching import Batch
from python_agent.jobs.generation.folder import NEAREST, PLOT, ROAD, SHEET, SUMMARY, OrderFolder
from python_agent.jobs.generation.generator import Generator
from python_agent.jobs.generation.likeness import report_likeness
from python_agent.jobs.generation.loop import Loop
from python_agent.jobs.generation.order import Order, briefs_for, wave_keys
from python_agent.jobs.generation.sheets import TILE, contact_sheet, difficulty_plot
from python_agent.jobs.playtesting import own_playtester
from python_agent.learning.tasks import curriculum
from python_agent.levels.brief import Target
from python_agent.levels.export import Played, chosen_formats, export_level
from python_agent.levels.reading import read_programs
from python_agent.levels.verdict import CONFIRMED_TOLERANCE, DIFFICULTY_TOLERANCE, Judged
from python_agent.locks import claimed

FORMAT = 1
ON_THE_SHEET, CHECKED_FOR_STRAYS = 64, 1000
REASONS = {
    "winnable": "were never won",
    "real_game": "were not a real game",
    "difficulty": "missed the difficulty",
    "road_length": "missed the road length",
    "roads": "had another number of roads",
    "resources": "had no room for the resources",
    "kept": "could not keep the kept parts",
    "picture": "strayed from the picture's road",
    "distinct": "were too like an earlier level",
    "curve": "strayed from the curve",
    "losses": "took lives too early",
    "opening": "opened with a boss",
    "newcomers": "brought in enemies too fast",
    "repeats": "repeated a wave",
    "cheap_win": "had a cheap win",
    "border": "had too much road on the border",
    "gaps": "left too much ground far from a road",
    "dead_lines": "had a line that does nothing",
    "hidden_slots": "hid a slot",
    "slots": "had too few slots",
    "lives": "had too few lives",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DeliveredLevel:
    name: str
    asked: float
    difficulty: float
    difficulty_error: float = 0.0
    # A sentence for each condition of a usable level that its brief ruled out.
    waived: tuple[str, ...] = ()


@dataclass
class Delivery:
    """What `generate` made. `shortfall` is empty if every level was, and else says why not."""

    asked: int
    levels: list[DeliveredLevel] = field(default_factory=list)
    tried: int = 0
    revised: int = 0
    games: int = 0
    flaws: dict[str, int] = field(default_factory=dict)
    shortfall: str = ""
    # The version of the designer and of its verdict; the panel, or None for a playtester of one's own.
    verdict: int = 2
    panel: int | None = 2
    search_waves: int | None = None
    notes: list[str] = field(default_factory=list)


def generate(
    out: Path | str,
    order: Order | None = None,
    *,
    policy: Path | str | None = None,
    formats: str | Iterable[str] = ("glb", "png"),
    force: bool = False,
    settings: Settings | None = None,
    callback: Callable[[Delivery], None] | None = None,
    playtester: str | None = None,
    games: int | None = None,
) -> Delivery:
    """Write each usable level into `out` as a program, as JSON and in `formats`.

    A shortfall is no exception: the result says why. `callback` gets the result so far.
    An order that was interrupted goes on where it stopped, unless `force` begins it again.
    `playtester` is the command of a program that plays instead of the panel; `games` is the most for a level.
    """
    out, order, settings = Path(out), order or Order(), settings or Settings()
    endings = chosen_formats(formats, also=("level", "json"))
    folder = OrderFolder(out, order, force, settings.environment.rules)
    folder.check()
    if games is not None and games < 1:
        raise InputError(f"--games {games}: give at least 1")
    ready_project(needs_extension=False)
    with own_playtester(playtester, settings) as own, GodotClient(settings) as godot:
        author = author_for(godot, policy)
        if author.version == 1:
            making = _by_version_1(godot, order, author, settings, own or games)
        else:
            if settings.training.device == "cuda":
                log.warning(
                    "%s runs inside Godot on the CPU, whatever training.device says", author.path.name
                )
            making = _by_the_loop(Loop(godot, author, own, games), order)
            making.delivery.panel = None if own else making.delivery.panel
        try:
            with claimed(out, order.numbers if folder.is_a_shard else None):
                judge = godot.facts["rules"], settings.model_dump_json(exclude={"engine"}), playtester, games
                if progress := folder.take_up([author.path.read_bytes(), endings, *judge]):
                    _go_on(making, progress, out)
                return _deliver(godot, order, making, folder, endings, settings, callback or (lambda _: None))
        except OSError as error:
            raise TowerforgeError(f"{out}: {error.strerror}; choose another --out folder") from None


def check_folder(out: Path, order: Order, force: bool) -> None:
    OrderFolder(out, order, force).check()


@dataclass(frozen=True)
class _Making:
    delivery: Delivery
    maker: Batch | Generator
    # Usable levels as they are made, by their numbers.
    rounds: Iterable[Mapping[int, Judged]]
    target: Target | None


def _by_the_loop(loop: Loop, order: Order) -> _Making:
    keys, batch = wave_keys(loop.godot, order), Batch(loop, order.seed, order.tries)
    briefs = [replace(brief, more=keys) for brief in briefs_for(loop.godot, replace(order, shard=(1, 1)))]
    # What the addon finds wrong with a brief must come out before a folder is made.
    loop.godot.lay(loop.author.request, [loop.seeded(briefs[0], 0).for_the_loop() | {"holds": "roads"}])
    return _Making(Delivery(len(order.numbers)), batch, batch.rounds(briefs, order.numbers), briefs[0].target)


def _by_version_1(
    godot: GodotClient, order: Order, author: Author, settings: Settings, has_more: object
) -> _Making:
    briefs = briefs_for(godot, order)
    is_large = order.source is None and max(briefs[0].size) > curriculum.MOST_SIDE
    if has_more or wave_keys(godot, order) or is_large:
        raise InputError(
            f"{author.path.name} is a designer of version 1, which takes no --waves, --pacing, --enemies, "
            f"--towers, --playtester or --games, and sides of up to {curriculum.MOST_SIDE}"
        )
    panel = godot.facts["panel"]
    note = f"{author.path.name} is a designer of version 1, so panel {panel} and the old verdict apply."
    log.warning("%s", note)
    rng = np.random.default_rng([order.seed, order.numbers.start])
    generator = Generator(godot, author.path, rng, on_gpu=settings.training.device == "cuda")
    numbers = iter(order.numbers)
    rounds = (
        {next(numbers): level for level in found}
        for found in generator.rounds(briefs, len(briefs) * order.tries)
    )
    return _Making(
        Delivery(len(briefs), verdict=1, panel=panel, notes=[note]), generator, rounds, briefs[0].target
    )


def _go_on(making: _Making, progress: Mapping[str, Any], out: Path) -> None:
    delivery, batch = making.delivery, making.maker
    assert isinstance(batch, Batch)
    delivery.levels = [DeliveredLevel(**one | {"waived": tuple(one["waived"])}) for one in progress["levels"]]
    delivery.games = progress["games"]
    batch.tried, batch.revised = progress["tried"], progress["revised"]
    batch.search_waves = progress["search_waves"]
    batch.flaws.update(progress["flaws"])
    batch.go_on(progress["reached"], [_program(out, level) for level in delivery.levels])
    log.warning("going on after the %d levels that are in %s", len(delivery.levels), out)


def _deliver(
    godot: GodotClient,
    order: Order,
    making: _Making,
    folder: OrderFolder,
    formats: Sequence[str],
    settings: Settings,
    on_progress: Callable[[Delivery], None],
) -> Delivery:
    delivery, maker, earlier_games = making.delivery, making.maker, making.delivery.games

    def write(name: str, level: Judged) -> None:
        played = Played.of(level.program, level.level, level.playtest)
        export_level(godot, played, folder.out / name, ["json", *formats], settings.render)
        write_atomically(folder.out / f"{name}.level", level.program)

    def count() -> None:
        delivery.tried, delivery.revised = maker.tried, maker.revised
        delivery.games, delivery.flaws = earlier_games + godot.games_played, dict(maker.flaws.most_common())
        delivery.search_waves = maker.search_waves if isinstance(maker, Batch) else None

    with ThreadPoolExecutor(len(godot.simulators.engines)) as threads:
        for found in making.rounds:
            count()
            if found:
                folder.begin()
            names, levels = list(map(folder.name, found)), list(found.values())
            for name, level, _ in zip(names, levels, threads.map(write, names, levels), strict=True):
                figures = level.playtest["difficulty"], level.playtest["difficulty_error"]
                waived = tuple((level.design or {}).get("waived", {}).values())
                delivery.levels.append(DeliveredLevel(name, level.brief.difficulty or 0.0, *figures, waived))
                on_progress(delivery)
            # A designer of version 1 draws from one stream of chance, so its order begins again.
            if found and isinstance(maker, Batch):
                folder.save(asdict(delivery) | {"reached": maker.reached})
            on_progress(delivery)
        count()
        keeps_the_earlier_set = folder.holds_an_earlier_set
        if not keeps_the_earlier_set:
            folder.begin()
        if len(delivery.levels) < delivery.asked:
            delivery.shortfall = _shortfall(delivery, maker.nearest(), folder.report / NEAREST)
        if keeps_the_earlier_set:
            delivery.shortfall += f"\nThe earlier set in {folder.out} is kept."
            return delivery
        if order.difficulties[0] != order.difficulties[-1]:
            # Once files are renamed, the saved names no longer hold.
            folder.save({})
            _put_in_order(delivery, order, folder, ["level", "json", *formats])
        if making.target and delivery.levels:
            files = {
                one.name: folder.out / f"{one.name}.json" for one in delivery.levels[:CHECKED_FOR_STRAYS]
            }
            shown = {name: json.loads(file.read_bytes()) for name, file in files.items()}
            delivery.notes += report_likeness(making.target, shown, folder.report / ROAD)
        if delivery.levels:
            _draw_report(godot, delivery, folder)
        write_json(folder.report / SUMMARY, {"format": FORMAT, **asdict(delivery)})
        folder.finish()
    return delivery


def _program(out: Path, level: DeliveredLevel) -> str:
    return read_programs([out / f"{level.name}.level"])[0]


def _put_in_order(delivery: Delivery, order: Order, folder: OrderFolder, endings: Sequence[str]) -> None:
    """Neighbouring briefs overlap, so a range is renamed into its measured order."""
    made, out = delivery.levels, folder.out
    rising = sorted(range(len(made)), key=lambda at: made[at].difficulty)
    delivery.levels = [
        replace(made[at], name=folder.name(number)) for at, number in zip(rising, order.numbers, strict=False)
    ]
    moves = [
        (out / f"{made[at].name}.{ending}", out / f".{level.name}.{ending}")
        for at, level in zip(rising, delivery.levels, strict=True)
        for ending in endings
        if made[at].name != level.name
    ]
    for old, hidden in moves:
        old.replace(hidden)
    for _, hidden in moves:
        hidden.replace(hidden.with_name(hidden.name[1:]))


def _shortfall(delivery: Delivery, nearest: Judged | None, path: Path) -> str:
    reasons = ", ".join(f"{count} {REASONS.get(flaw, flaw)}" for flaw, count in delivery.flaws.items())
    text = f"only {len(delivery.levels)} of {delivery.asked} levels are usable."
    drawn = " and the roads drawn for them" * (max(delivery.flaws.values(), default=0) > delivery.tried)
    text += f" Of {delivery.tried} tries{drawn}, {reasons}."
    if nearest is None:
        return f"{text} Ask for fewer, or leave more of the brief open."
    write_atomically(path, nearest.program)
    found = (
        list(nearest.design["flaws"].values())
        if nearest.design
        else [
            f"difficulty {nearest.playtest['difficulty']:.2f}",
            f"a road of {len(nearest.level['roads'][0])} cells",
            f"{len(nearest.level['roads'])} of {nearest.brief.roads} roads",
            *["never won"] * (not nearest.playtest["winnable"]),
            *nearest.playtest["unreal"],
        ]
    )
    return f"{text}\nThe nearest is {path}: {', '.join(found)}. Change the brief, or raise --tries."


def _draw_report(
    godot: GodotClient,
    delivery: Delivery,
    folder: OrderFolder,
) -> None:
    levels, near = delivery.levels, DIFFICULTY_TOLERANCE if delivery.verdict == 1 else CONFIRMED_TOLERANCE
    with replacing(folder.report / PLOT) as scratch:
        difficulty_plot([(level.asked, level.difficulty) for level in levels], near).save(scratch)
    shown = levels[:ON_THE_SHEET]
    try:
        pictures = godot.portraits([_program(folder.out, level) for level in shown], *TILE)
    except SetupError as error:
        log.warning("there is no contact sheet: %s", error)
        return
    captions = [f"{level.name}  {level.difficulty:.2f}" for level in shown]
    playtests = [json.loads((folder.out / f"{one.name}.json").read_bytes())["playtest"] for one in shown]
    with replacing(folder.report / SHEET) as scratch:
        contact_sheet(pictures, captions, playtests).save(scratch)
