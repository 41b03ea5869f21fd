"""Scripted raters, who answer the questions that the page would ask about real levels."""

import numpy as np
import pytest

from python_agent import load_settings
from python_agent.jobs.ratings.choosing import next_levels
from python_agent.jobs.ratings.level_set import LevelSet, level_files
from python_agent.jobs.ratings.store import Store
from python_agent.jobs.ratings.teaching import teach


@pytest.fixture(scope="module")
def pool(some_levels, godot):
    return [one for _, one in LevelSet(some_levels, godot)._loaded(list(level_files(some_levels)))]


@pytest.fixture
def fitted(pool, tmp_path, monkeypatch):
    def fit(count, answer, rng, shown=2):
        own, rows = [pool[at] for at in rng.permutation(len(pool))[:32]], []
        for _ in range(count):
            asked = next_levels(own, rows, "me", shown)
            row = {"rater": "me", "score": None, "better": None, **answer(*(one.features for one in asked))}
            for column, one in zip(("level", "other"), [*asked, None], strict=False):
                row |= {
                    column: one and one.name,
                    f"{column}_program": one and one.program,
                    f"{column}_features": one and one.features,
                }
            rows.append(row)
        monkeypatch.setattr(Store, "rows", lambda _: rows)
        return teach(tmp_path, load_settings(None, environ={}))

    return fit


@pytest.mark.parametrize("shown", [1, 2])
def test_answers_at_random_pass_at_most_once_in_twenty(fitted, rng, shown):
    def at_random(*_):
        return {"better": rng.choice(["level", "other"])} if shown == 2 else {"score": rng.integers(1, 6)}

    assert sum(not fitted(30 if shown == 1 else 40, at_random, rng, shown)["problem"] for _ in range(20)) <= 1


def test_always_the_left_one_is_no_taste(fitted, rng):
    assert "against chance" in fitted(60, lambda *_: {"better": "level"}, rng)["problem"]


@pytest.mark.parametrize(("trait", "sign"), [("trees", 1), ("rocks", 1), ("winding", -1)])
def test_a_clear_taste_comes_out_on_top(fitted, rng, trait, sign):
    def liking(one, other):
        return {"better": ("neither", "level", "other")[int(np.sign(sign * (one[trait] - other[trait])))]}

    for _ in range(3):
        found = fitted(40, liking, rng)
        top, taste = found["tastes"][0], found["reward"]["taste"]
        assert (top["name"], max(taste, key=lambda name: abs(taste[name]))) == (trait, trait)
        assert sign * top["weight"] > 2 * top["error"]
        assert found["command"].startswith("towerforge train ")


def test_a_liking_for_what_briefs_decide_teaches_nothing(fitted, rng):
    found = fitted(
        40,
        lambda one, other: {"better": "level" if one["difficulty"] > other["difficulty"] else "other"},
        rng,
    )
    assert (found["reward"], "follow difficulty" in found["problem"]) == (None, True)
