"""Makes a campaign's levels, and writes each as it comes."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_agent.config.rules_file import rules_path
from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.errors import InputError, Stopped, TowerforgeError
from python_agent.files import write_atomically
from python_agent.jobs.campaigns.description import PlannedLevel, plan, read_description
from python_agent.jobs.campaigns.folder import (
    NEAREST,
    RULES,
    Campaign,
    CampaignLevel,
    own_files,
    rules_text,
    stored_in,
)
from python_agent.jobs.campaigns.report import write_report
from python_agent.jobs.generation.authors import author_for
from python_agent.jobs.generation.likeness import strays
from python_agent.jobs.generation.loop import Loop
from python_agent.jobs.playtesting import own_playtester
from python_agent.levels.brief import Cells, overlap, road_cells
from python_agent.levels.export import FORMATS, Played, chosen_formats, export_level
from python_agent.levels.reading import read_levels
from python_agent.levels.verdict import MAX_SHARED_OVERLAP, Judged, fixed_by
from python_agent.locks import claimed

log = logging.getLogger(__name__)


def campaign(
    out: Path | str,
    description: Path | str | Mapping[str, Any] | None = None,
    *,
    count: int | None = None,
    seed: int | None = None,
    redo: Iterable[int] = (),
    policy: Path | str | None = None,
    formats: str | Iterable[str] = ("glb", "png"),
    force: bool = False,
    settings: Settings | None = None,
    callback: Callable[[Campaign], None] | None = None,
    playtester: str | None = None,
    games: int | None = None,
) -> Campaign:
    """Make the campaign that a file or a mapping describes, or go on with the one in `out`.

    `redo` has the numbers of levels to make anew, and `force` begins again. Rules in the `settings` go
    before the description's. A shortfall is no exception: the result says why.
    """
    again = set(redo)
    out, settings, asked = Path(out), settings or Settings(), read_description(description)
    endings = chosen_formats(formats, also=("level", "json"))
    environment = settings.environment.model_copy(update={"rules": settings.environment.rules or asked.rules})
    settings = settings.model_copy(update={"environment": environment})
    if games is not None and games < 1:
        raise InputError(f"--games {games}: give at least 1")
    ready_project(needs_extension=False)
    with own_playtester(playtester, settings) as own, GodotClient(settings) as godot:
        levels, left_out = plan(godot, asked, count, seed)
        author = author_for(godot, policy)
        if author.version == 1:
            raise InputError(
                f"a campaign needs panel 2 and a designer of version 2; {author.path.name} is of version 1"
            )
        loop = Loop(godot, author, own, games)
        seed = int(asked.keys.get("seed", 0)) if seed is None else seed
        made = Campaign(rules=godot.facts["rules"], seed=seed, count=len(levels), left_out=left_out)
        try:
            with claimed(out):
                maker = _Maker(loop, out, made, endings, settings)
                maker.take_up(levels, again, force)
                maker.make(levels, again, callback or (lambda _: None))
        except OSError as error:
            raise TowerforgeError(
                f"{out}: {error.strerror}; mend that, and the same command without --force goes on"
            ) from None
        except KeyboardInterrupt:
            done = f"{len(made.levels)} of {made.count} levels are in {out}"
            raise Stopped(f"{done}; the same command, without --force, goes on") from None
    return made


class _Maker:
    def __init__(
        self, loop: Loop, out: Path, made: Campaign, formats: Sequence[str], settings: Settings
    ) -> None:
        self._loop, self._out, self._made, self._formats, self._settings = loop, out, made, formats, settings
        self._roads: dict[int, Cells] = {}
        self._replaces = False

    def take_up(self, levels: Sequence[PlannedLevel], redo: set[int], force: bool) -> None:
        """Keep what an earlier command made, if it was for this campaign. Nothing is changed otherwise."""
        out, made, godot = self._out, self._made, self._loop.godot
        for number in sorted(redo - set(range(1, made.count + 1))):
            raise InputError(f"--redo {number}: the campaign has levels 1 to {made.count}")
        if force and redo:
            raise InputError("--force begins the whole campaign again; leave it out to redo only some levels")
        if not force and (stored := stored_in(out)) is not None:
            briefs = {level.number: level.fingerprint for level in levels}
            changed = [
                one.number
                for one in stored.levels
                if one.brief != briefs.get(one.number) and one.number not in redo
            ]
            if stored.levels and (
                stored.rules != made.rules or len(changed) == len(stored.levels) or stored.count != made.count
            ):
                raise InputError(
                    f"{out} holds another campaign; choose another --out folder, or add --force to replace it"
                )
            if changed:
                numbers = ",".join(map(str, changed))
                raise InputError(
                    f"{out}: level {numbers} is now described otherwise; add --redo {numbers} to replace it"
                )
            made.levels = stored.levels
            _, found = read_levels(godot, [out / f"{level.name}.level" for level in made.levels])
            self._roads = {
                one.number: road_cells(read["level"]) for one, read in zip(made.levels, found, strict=True)
            }
        self._replaces = force
        if not force:
            self._begin()

    def _begin(self) -> None:
        """What is replaced stays until there is a level to put in its place."""
        out, rules = self._out, rules_path(self._settings.environment.rules or "classic")
        is_the_source = rules.resolve() == (out / RULES).resolve()
        for path in own_files(out) if self._replaces else ():
            if not (is_the_source and path.name == RULES):
                path.unlink()
        self._replaces = False
        self._made.save(out)
        if not is_the_source:
            write_atomically(out / RULES, rules_text(self._settings))

    def make(
        self, levels: Sequence[PlannedLevel], redo: set[int], on_progress: Callable[[Campaign], None]
    ) -> None:
        made, takes = self._made, {level.number: level.take + 1 for level in self._made.levels}
        waiting = [level for level in levels if (level.number in redo if redo else level.number not in takes)]
        failures = []
        on_progress(made)
        threads = ThreadPoolExecutor(len(self._loop.godot.simulators.engines))
        try:
            written = threads.map(lambda level: self._written(level, takes.get(level.number, 0), {}), waiting)
            for level, first in zip(waiting, written, strict=True):
                take, others = (
                    takes.get(level.number, 0),
                    {at: road for at, road in self._roads.items() if at != level.number},
                )
                is_alike = any(overlap(first.road, road) >= MAX_SHARED_OVERLAP for road in others.values())
                best = (
                    self._written(level, take, others)
                    if is_alike and fixed_by(level.brief) is None
                    else first
                )
                if self._loop.replayed([best])[0].is_sound:
                    self._keep(level, take, best)
                else:
                    failures.append(self._failure(level, best))
                on_progress(made)
        finally:
            threads.shutdown(cancel_futures=True)
        made.shortfall = "\n".join(failures)
        if not self._replaces:
            made.save(self._out)
            self._add_missing_formats()
            write_report(self._out, made)

    def _written(self, level: PlannedLevel, take: int, others: Mapping[int, Cells]) -> Judged:
        brief = self._loop.seeded(level.brief, abs(int(level.brief.more["seed"])), take)
        brief = replace(brief, target=self._loop.with_its_road(brief))
        return self._loop.made(brief, {"unlike": [sorted(road) for road in others.values()]})

    def _keep(self, planned: PlannedLevel, take: int, level: Judged) -> None:
        assert level.design is not None
        if self._replaces:
            self._begin()
        (self._out / NEAREST / f"{planned.name}.level").unlink(missing_ok=True)
        base, more = self._out / planned.name, planned.brief.more
        # A level that is redone must not be left beside its earlier self's files.
        earlier = [ending for ending in FORMATS if base.with_suffix(f".{ending}").exists()]
        played = Played.of(level.program, level.level, level.playtest)
        export_level(
            self._loop.godot,
            played,
            base,
            dict.fromkeys(["json", *self._formats, *earlier]),
            self._settings.render,
        )
        write_atomically(base.with_suffix(".level"), level.program)
        self._roads[planned.number] = level.road
        for warning in strays(level.brief.target, {planned.name: level.level}) if level.brief.target else ():
            log.warning("%s", warning)
        entry = CampaignLevel(
            number=planned.number,
            name=planned.name,
            chapter=planned.chapter,
            theme=level.level["theme"],
            asked=planned.brief.difficulty or 0.0,
            difficulty=level.playtest["difficulty"],
            difficulty_error=level.playtest["difficulty_error"],
            pacing=more["pacing"],
            towers=level.level.get("towers", []),
            enemies=list(dict.fromkeys(group["enemy"] for wave in level.level["waves"] for group in wave)),
            new_towers=more["new_towers"],
            new_enemies=more["new_enemies"],
            spending={line: round(share, 3) for line, share in level.design["spending"].items()},
            waived=list(level.design["waived"].values()),
            tries=level.design["tries"],
            games=level.design["games"],
            take=take,
            brief=planned.fingerprint,
        )
        self._made.add(entry)
        self._made.save(self._out)
        write_report(self._out, self._made)

    def _failure(self, planned: PlannedLevel, nearest: Judged) -> str:
        assert nearest.design is not None
        path = self._out / NEAREST / f"{planned.name}.level"
        write_atomically(path, nearest.program)
        flaws = "; ".join(nearest.design["flaws"].values())
        return (
            f"level {planned.number} could not be made in {nearest.design['tries']} tries. "
            f"The nearest is {path}: {flaws}. "
            f"Give [level.{planned.number}] another seed, more tries, or an easier brief."
        )

    def _add_missing_formats(self) -> None:
        """For levels that an earlier command made with another `--to`."""
        godot = self._loop.godot
        for base in (self._out / level.name for level in self._made.levels):
            if missing := [
                one for one in ("json", *self._formats) if not base.with_suffix(f".{one}").exists()
            ]:
                [program], [found] = read_levels(godot, [base.with_suffix(".level")])
                playtest = godot.playtest([program], [0])[0] if godot.facts["towers"] else {"replay": []}
                export_level(
                    godot, Played.of(program, found["level"], playtest), base, missing, self._settings.render
                )
