"""Carries out an order: the levels' files, and a report on the set."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from python_agent.bridge.studio import Studio
from python_agent.config.schema import Render
from python_agent.errors import InputError, SetupError
from python_agent.files import replacing, write_atomically, write_json
from python_agent.generation.generator import Generator
from python_agent.generation.order import Order, briefs_for
from python_agent.generation.sheets import TILE, contact_sheet, difficulty_plot
from python_agent.levels.export import Played, export_level
from python_agent.levels.verdict import Judged

FORMAT = 1
ON_THE_SHEET = 64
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
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DeliveredLevel:
    name: str
    asked: float
    difficulty: float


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


def check_folder(out: Path, force: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; choose a folder for --out")
    if not force and (taken := sorted([*out.glob("level_[0-9]*.*"), *out.glob("report/*")])):
        raise InputError(f"{taken[0]} exists; choose another --out folder, or add --force to replace it")


def deliver(
    studio: Studio,
    order: Order,
    policy: Path,
    out: Path,
    formats: Sequence[str],
    render: Render,
    on_progress: Callable[[Delivery], None],
) -> Delivery:
    briefs, generator = briefs_for(studio, order), Generator(studio, policy, order.seed)
    delivery, shown = Delivery(order.count), list[str]()
    (out / "report").mkdir(parents=True, exist_ok=True)

    def counted(rounds: Iterable[list[Judged]]) -> Iterator[list[Judged]]:
        for levels in rounds:
            delivery.tried, delivery.revised = generator.tried, generator.revised
            yield levels
            on_progress(delivery)

    def write(name: str, level: Judged) -> None:
        played = Played.of(level.program, level.level, level.playtest)
        export_level(studio, played, out / name, ["json", *formats], render)
        write_atomically(out / f"{name}.level", level.program)

    rounds = counted(generator.rounds(briefs, order.count * order.tries))
    with ThreadPoolExecutor(len(studio.players.engines)) as threads:
        for levels in _rising(rounds) if briefs[0].difficulty != briefs[-1].difficulty else rounds:
            digits, first = max(3, len(str(order.count))), len(delivery.levels) + 1
            names = [f"level_{first + index:0{digits}}" for index in range(len(levels))]
            written = threads.map(write, names, levels)
            for name, level, _ in zip(names, levels, written, strict=True):
                asked = level.brief.difficulty or 0.0
                delivery.levels.append(DeliveredLevel(name, asked, level.playtest["difficulty"]))
                shown += [level.program] * (len(shown) < ON_THE_SHEET)
                on_progress(delivery)
        delivery.games, delivery.flaws = studio.games_played, dict(generator.flaws.most_common())
        if len(delivery.levels) < order.count:
            delivery.shortfall = _shortfall(delivery, generator.nearest, out / "report" / "nearest.level")
        write_json(out / "report" / "summary.json", {"format": FORMAT, **asdict(delivery)})
        if delivery.levels:
            _draw_report(studio, threads, delivery.levels, shown, out / "report")
    return delivery


def _rising(rounds: Iterable[list[Judged]]) -> list[list[Judged]]:
    """Neighbouring briefs overlap, so a campaign is put in the order that was measured."""
    return [
        sorted((level for found in rounds for level in found), key=lambda level: level.playtest["difficulty"])
    ]


def _shortfall(delivery: Delivery, nearest: Judged | None, path: Path) -> str:
    reasons = ", ".join(f"{count} {REASONS.get(flaw, flaw)}" for flaw, count in delivery.flaws.items())
    text = f"only {len(delivery.levels)} of {delivery.asked} levels are usable."
    text += f" Of {delivery.tried} tries, {reasons}."
    if nearest is None:
        return f"{text} Ask for fewer, or leave more of the brief open."
    write_atomically(path, nearest.program)
    found = [
        f"difficulty {nearest.playtest['difficulty']:.2f}",
        f"a road of {len(nearest.level['roads'][0])} cells",
        f"{len(nearest.level['roads'])} of {nearest.brief.roads} roads",
        *["never won"] * (not nearest.playtest["winnable"]),
        *nearest.playtest["unreal"],
    ]
    return f"{text}\nThe nearest is {path}: {', '.join(found)}. Change the brief, or raise --tries."


def _draw_report(
    studio: Studio,
    threads: ThreadPoolExecutor,
    levels: Sequence[DeliveredLevel],
    shown: Sequence[str],
    folder: Path,
) -> None:
    with replacing(folder / "difficulty.png") as scratch:
        difficulty_plot([(level.asked, level.difficulty) for level in levels]).save(scratch)
    try:
        pictures = list(threads.map(lambda program: studio.portrait(program, *TILE), shown))
    except SetupError as error:
        log.warning("there is no contact sheet: %s", error)
        return
    captions = [f"{level.name}  {level.difficulty:.2f}" for level in levels[: len(shown)]]
    with replacing(folder / "contact_sheet.png") as scratch:
        contact_sheet(pictures, captions).save(scratch)
