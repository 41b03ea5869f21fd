"""Hands an order's briefs to the addon's loop, many at a time, and keeps its levels distinct.

A level's roads follow from the seed, its number and the roads of the levels before it, and are settled
before any game is played. So it does not depend on the count, and a shard can tell what the others made.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

from python_agent.engine.bridge.wire import Message
from python_agent.jobs.generation.loop import Loop
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Accepted, Judged, fixed_by

LEVELS_IN_A_ROUND = 64
# Where they start. They are short, so that the first levels come soon.
FIRST_ROUNDS = (0, 8, 16, 32)
# Roads cost no games, so each further try allows this many more of them.
ROADS_FOR_A_TRY = 64
# A level whose tries all fail may have as many again, this often, while the order has any to spare.
MOST_TURNS = 8
# After this many levels in a row that could not be made, more would not be either.
PATIENCE = 24


class Batch:
    def __init__(self, loop: Loop, seed: int, tries: int) -> None:
        self.tried = self.revised = self.search_waves = 0
        # How often each flaw was found; `distinct` stands for roads too like an earlier level's.
        self.flaws: Counter[str] = Counter()
        self._loop, self._seed, self._tries = loop, seed, tries
        self._accepted = Accepted()
        self._programs: set[str] = set()
        self._nearest: Judged | None = None
        self._unlaid: Brief | None = None
        # The levels below this number have had their tries.
        self.reached = 0

    def go_on(self, reached: int, programs: Iterable[str]) -> None:
        """After an earlier batch that made those programs."""
        self.reached, self._programs = reached, set(programs)

    def nearest(self) -> Judged | None:
        """The best of the levels whose briefs were never met."""
        if self._nearest is None and self._unlaid is not None:
            return self._loop.made(self._unlaid, {"tries": 1})
        return self._nearest

    def rounds(self, briefs: Sequence[Brief], own: range) -> Iterator[dict[int, Judged]]:
        """The usable levels of each round, by number. `briefs` begin with those of any earlier shards."""
        target, failures = self._loop.with_its_road(briefs[0]), 0
        first, own = own.start, range(max(own.start, self.reached), own.stop)
        with ThreadPoolExecutor(len(self._loop.godot.simulators.engines)) as threads:
            starts = (*FIRST_ROUNDS, *range(LEVELS_IN_A_ROUND, own.stop, LEVELS_IN_A_ROUND))
            for start, stop in pairwise([*(one for one in starts if one < own.stop), own.stop]):
                numbers = range(start, stop)
                laid = self._laid({number: replace(briefs[number], target=target) for number in numbers}, own)
                found = self._made({at: laid[at] for at in laid if at in own}, numbers.stop - first, threads)
                self.reached = max(self.reached, stop)
                yield found
                failures = 0 if found else failures + sum(number in own for number in numbers)
                if failures >= PATIENCE:
                    return

    def _laid(self, briefs: dict[int, Brief], own: range) -> dict[int, Brief]:
        """Each with the first seed whose map is as asked, and distinct from those of all lower numbers."""
        takes, most = dict.fromkeys(briefs, 0), 1 + (self._tries - 1) * ROADS_FOR_A_TRY
        candidates: dict[int, Judged] = {}
        laid: dict[int, Brief] = {}
        while takes:
            wanting = [number for number in takes if number not in candidates]
            seeded = [
                self._loop.seeded(briefs[number], self._seed, number, takes[number]) for number in wanting
            ]
            maps = self._loop.godot.lay(
                self._loop.author.request, [one.for_the_loop() | _holding(one) for one in seeded]
            )
            for number, brief, found in zip(wanting, seeded, maps, strict=True):
                candidates[number] = Judged(brief, str(brief.more["seed"]), {"level": found}, {})
            for number in list(takes):
                level, is_next = candidates[number], number == next(iter(takes))
                flaws = list(level.level["flaws"]) or ["distinct"] * (not self._accepted.is_distinct(level))
                if not flaws and is_next:
                    self._accepted.admit(level)
                    laid[number] = level.brief
                    del takes[number]
                elif flaws:
                    self.flaws.update(flaws * (number in own))
                    del candidates[number]
                    takes[number] += 1 if flaws == ["distinct"] else ROADS_FOR_A_TRY // 8
                    if takes[number] >= most:
                        del takes[number]
                        self.tried += self._tries * (number in own)
                        self._unlaid = self._unlaid or (None if flaws == ["distinct"] else level.brief)
        return laid

    def _made(self, waiting: dict[int, Brief], count: int, threads: ThreadPoolExecutor) -> dict[int, Judged]:
        found: dict[int, Judged] = {}
        for turn in range(MOST_TURNS):
            spare = self._tries * count - self.tried
            numbers = list(waiting)[: max(spare, 0) // self._tries if turn else None]
            keys = [
                _holding(waiting[at]) | {"tries": self._tries, "earlier_tries": turn * self._tries}
                for at in numbers
            ]
            levels = self._loop.replayed(
                list(threads.map(self._loop.made, map(waiting.__getitem__, numbers), keys))
            )
            for number, level in zip(numbers, levels, strict=True):
                self._count(level)
                if level.program in self._programs:
                    self.flaws["distinct"] += 1
                elif level.is_sound:
                    self._programs.add(level.program)
                    found[number] = level
                    del waiting[number]
            if self._tries == 1 or self._loop.has_a_limit_of_games:
                break
        return dict(sorted(found.items()))

    def _count(self, level: Judged) -> None:
        assert level.design is not None
        self.tried += level.design["tries"]
        self.revised += level.design["revised"]
        self.search_waves += level.design["search_waves"]
        self.flaws.update(level.design["flaws_met"])
        if not level.is_sound and (self._nearest is None or level.distance < self._nearest.distance):
            self._nearest = level


def _holding(brief: Brief) -> Message:
    """Where the roads are given, it is the slots that tell levels apart."""
    return {"holds": "roads" if fixed_by(brief) is None else "map"}
