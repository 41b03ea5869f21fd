from collections import Counter
from itertools import pairwise

import numpy as np

from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.levels.brief import Brief, road_cells


def layouts(godot, programs):
    orders = [
        {
            "map": text.rpartition("wave ")[0],
            "size": [10, 10],
            "difficulty": 0.3,
            "waves": 5,
            "tries": 1,
            "cohort": 10,
        }
        for text in programs
    ]
    levels = [found["level"] for found in godot.inspect(programs)]
    for order, level in zip(orders, levels, strict=True):
        order["roads"] = len(level["roads"])
    return levels, [made["flaws"] for made in godot.design({}, orders, confirms=False)]


def test_whatever_legal_actions_are_taken_the_map_is_as_asked_and_well_laid_out(godot, envs, rng):
    briefs = [
        Brief(size, roads=1 + seed % 3, designer=2, more={"seed": seed})
        for size in ((12, 9), (9, 16))
        for seed in range(12)
    ]
    levels, flaws = layouts(godot, [one.program for one in write_programs(envs, at_random, briefs, rng)])
    assert [len(level["roads"]) for level in levels] == [brief.roads for brief in briefs]
    assert flaws == [{}] * len(briefs)
    for level in levels:
        assert 0.28 * len(road_cells(level)) <= len(level["slots"]) <= max(0.44 * len(road_cells(level)), 8)


def test_roads_fork_cross_join_and_have_bases_of_their_own_but_never_touch_sideways(godot):
    briefs = [{"size": [20, 14], "roads": 3, "designer": 2, "seed": seed} for seed in range(24)]
    seen = Counter()
    for found in godot.inspect([one["program"] for one in godot.draft(briefs, range(24))]):
        roads = [list(map(tuple, road)) for road in found["level"]["roads"]]
        steps = {frozenset(pair) for road in roads for pair in pairwise(road)}
        cells = road_cells(found["level"])
        assert steps == {
            frozenset([(x, y), other])
            for x, y in cells
            for other in ((x + 1, y), (x, y + 1))
            if other in cells
        }
        assert min(map(len, roads)) >= 0.6 * len(roads[0]) - 1
        arms = Counter(cell for step in steps for cell in step)
        seen.update(fork=len({road[0] for road in roads}) < 3, crossing=4 in arms.values())
        seen.update(join=len({road[-1] for road in roads}) < 3, bases=len({road[-1] for road in roads}) > 1)
    assert np.min([seen[name] for name in ("fork", "crossing", "join", "bases")]) >= 3
