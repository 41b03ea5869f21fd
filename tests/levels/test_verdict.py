from dataclasses import replace

import numpy as np
import pytest

from python_agent.levels.brief import Brief, Target, cells_of
from python_agent.levels.kept import Kept
from python_agent.levels.verdict import Judged, usable

BRIEF = Brief((40, 5), 0.4, 30, "snow")


def row(length, y=0, start=0):
    return [[x, y] for x in range(start, start + length)]


def level(brief=BRIEF, road=None, slots=((0, 4),), theme="snow", program="", **playtest):
    built = {"size": [40, 5], "theme": theme, "roads": [road or row(30)], "slots": slots}
    return Judged(
        brief, program, {"level": built}, {"difficulty": 0.4, "winnable": True, "real_game": True, **playtest}
    )


@pytest.mark.parametrize(
    ("judged", "misses"),
    [
        (level(difficulty=0.3), []),
        (level(difficulty=0.51), ["difficulty"]),
        (level(road=row(33)), []),
        (level(road=row(26)), ["road_length"]),
        (level(replace(BRIEF, road_length=10), row(12)), []),
        (level(replace(BRIEF, road_length=10), row(13)), ["road_length"]),
        (level(theme="desert"), ["theme"]),
        (level(replace(BRIEF, roads=2, size=(9, 9))), ["size", "roads"]),
        (level(replace(BRIEF, target=Target(np.empty(0), cells_of(row(21))))), []),
        (level(replace(BRIEF, target=Target(np.empty(0), cells_of(row(20))))), ["picture"]),
        (level(Brief((40, 5), target=Target(np.empty(0))), difficulty=0.9), []),
    ],
)
def test_on_brief_means_that_everything_asked_holds(judged, misses):
    assert judged.misses == misses


def test_usable_levels_are_sound_and_distinct_from_those_accepted_before():
    lost, unreal, first = level(winnable=False), level(real_game=False), level()
    alike, apart = level(road=row(30, start=7)), level(road=row(30, start=8))
    assert usable([lost, unreal, first, alike, apart]) == [first, apart]


def test_levels_for_one_pictured_brief_are_compared_by_their_slots():
    brief = replace(BRIEF, target=Target(np.empty(0)))
    first, same, moved = level(brief), level(brief), level(brief, slots=((1, 4),))
    assert usable([first, same, moved]) == [first, moved]


def test_levels_for_different_pictures_are_compared_by_their_roads():
    first, second = (level(replace(BRIEF, target=Target(np.empty(0))), slots=((x, 4),)) for x in (0, 1))
    assert usable([first, second]) == [first]


def test_where_roads_and_slots_are_kept_the_programs_must_differ():
    brief = replace(BRIEF, kept=Kept("", level().level, ("roads", "slots")))
    first, same, other = (level(brief, program=text) for text in "aab")
    assert usable([first, same, other]) == [first, other]
    assert level(brief, slots=((1, 4),)).misses == ["kept"]
