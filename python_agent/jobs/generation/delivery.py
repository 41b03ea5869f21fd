"""Carries out an order: the levels' files, and a report on the set."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError, SetupError, TowerforgeError
from python_agent.files import replacing, write_atomically, write_json
from python_agent.jobs.generation.generator import Generator
from python_agent.jobs.generation.order import Order, briefs_for
from python_agent.jobs.generation.sheets import TILE, contact_sheet, difficulty_plot
from python_agent.levels.export import Played, chosen_formats, export_level
from python_agent.levels.verdict import Judged
from python_agent.paths import EXPORTS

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


def generate(
    out: Path | str,
    order: Order | None = None,
    *,
    policy: Path | str | None = None,
    formats: str | Iterable[str] = ("glb", "png"),
    force: bool = False,
    settings: Settings | None = None,
    callback: Callable[[Delivery], None] | None = None,
) -> Delivery:
    """Write each usable level into `out` as a program, as JSON and in `formats`.

    A shortfall is no exception: the result says why. `callback` gets the result so far.
    """
    out, order, settings = Path(out), order or Order(), settings or Settings()
    endings = chosen_formats(formats, also=("level", "json"))
    check_folder(out, order, force)
    designer = Path(policy or EXPORTS / "designer.onnx")
    with GodotClient(settings) as godot:
        try:
            return deliver(godot, order, designer, out, endings, settings, callback or (lambda _: None))
        except OSError as error:
            raise TowerforgeError(f"{out}: {error.strerror}; choose another --out folder") from None


def check_folder(out: Path, order: Order, force: bool) -> None:
    """Shards may share a folder, since each has its own numbers and its own report."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; choose a folder for --out")
    levels = sorted(out.glob("level_[0-9]*.*"))
    if order.shard[1] > 1:
        names = {_name(order, number) for number in order.numbers}
        levels = [path for path in levels if path.stem in names]
    if not force and (taken := levels + sorted(_report_folder(out, order).glob("*"))):
        raise InputError(f"{taken[0]} exists; choose another --out folder, or add --force to replace it")


def _name(order: Order, number: int) -> str:
    return f"level_{number + 1:0{max(3, len(str(order.count)))}}"


def _report_folder(out: Path, order: Order) -> Path:
    return out / "report" / (f"shard_{order.shard[0]}" if order.shard[1] > 1 else "")


def deliver(
    godot: GodotClient,
    order: Order,
    policy: Path,
    out: Path,
    formats: Sequence[str],
    settings: Settings,
    on_progress: Callable[[Delivery], None],
) -> Delivery:
    briefs, report = briefs_for(godot, order), _report_folder(out, order)
    rng = np.random.default_rng([order.seed, order.numbers.start])
    generator = Generator(godot, policy, rng, on_gpu=settings.training.device == "cuda")
    delivery, shown = Delivery(len(briefs)), list[str]()
    report.mkdir(parents=True, exist_ok=True)

    def counted(rounds: Iterable[list[Judged]]) -> Iterator[list[Judged]]:
        for levels in rounds:
            delivery.tried, delivery.revised = generator.tried, generator.revised
            yield levels
            on_progress(delivery)

    def write(name: str, level: Judged) -> None:
        played = Played.of(level.program, level.level, level.playtest)
        export_level(godot, played, out / name, ["json", *formats], settings.render)
        write_atomically(out / f"{name}.level", level.program)

    rounds = counted(generator.rounds(briefs, len(briefs) * order.tries))
    with ThreadPoolExecutor(len(godot.simulators.engines)) as threads:
        for levels in _rising(rounds) if briefs[0].difficulty != briefs[-1].difficulty else rounds:
            names = [_name(order, number) for number in order.numbers[len(delivery.levels) :][: len(levels)]]
            written = threads.map(write, names, levels)
            for name, level, _ in zip(names, levels, written, strict=True):
                asked = level.brief.difficulty or 0.0
                delivery.levels.append(DeliveredLevel(name, asked, level.playtest["difficulty"]))
                shown += [level.program] * (len(shown) < ON_THE_SHEET)
                on_progress(delivery)
        delivery.games, delivery.flaws = godot.games_played, dict(generator.flaws.most_common())
        if len(delivery.levels) < delivery.asked:
            delivery.shortfall = _shortfall(delivery, generator.nearest(), report / "nearest.level")
        write_json(report / "summary.json", {"format": FORMAT, **asdict(delivery)})
        if delivery.levels:
            _draw_report(godot, threads, delivery.levels, shown, report)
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
    godot: GodotClient,
    threads: ThreadPoolExecutor,
    levels: Sequence[DeliveredLevel],
    shown: Sequence[str],
    folder: Path,
) -> None:
    with replacing(folder / "difficulty.png") as scratch:
        difficulty_plot([(level.asked, level.difficulty) for level in levels]).save(scratch)
    try:
        pictures = list(threads.map(lambda program: godot.portrait(program, *TILE), shown))
    except SetupError as error:
        log.warning("there is no contact sheet: %s", error)
        return
    captions = [f"{level.name}  {level.difficulty:.2f}" for level in levels[: len(shown)]]
    with replacing(folder / "contact_sheet.png") as scratch:
        contact_sheet(pictures, captions).save(scratch)
