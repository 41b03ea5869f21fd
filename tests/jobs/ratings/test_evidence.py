from functools import partial

import pytest

from python_agent import load_settings
from python_agent.jobs.ratings.level_set import LevelSet
from python_agent.jobs.ratings.store import Store
from python_agent.jobs.ratings.teaching import teach
from python_agent.jobs.studies.raters import at_random, liking, session


@pytest.fixture(scope="module")
def pool(some_levels, godot):
    return LevelSet(some_levels, godot).candidates()


@pytest.fixture
def fitted(pool, tmp_path, monkeypatch, rng):
    def fit(rater, at_once=2):
        rows = session(pool, rater, rng, at_once)
        monkeypatch.setattr(Store, "rows", lambda _: rows)
        return teach(tmp_path, load_settings(None, environ={}))

    return fit


@pytest.mark.parametrize("at_once", [1, 2])
def test_answers_at_random_pass_at_most_once_in_twenty(fitted, rng, at_once):
    assert sum(not fitted(partial(at_random, rng), at_once)["problem"] for _ in range(20)) <= 1


def test_always_the_left_one_is_no_taste(fitted):
    assert "against chance" in fitted(lambda _: {"better": "level"})["problem"]


def test_a_clear_taste_comes_out_on_top_nine_times_in_ten(fitted):
    tastes = [("trees", 1), ("water", 1), ("rocks", 1), ("winding", -1)] * 5
    fits = [(trait, sign, fitted(partial(liking, trait, sign))) for trait, sign in tastes]
    passed = [one for one in fits if not one[2]["problem"]]
    assert len(passed) >= 0.9 * len(tastes)
    for trait, sign, found in passed:
        top, taste = found["tastes"][0], found["reward"]["taste"]
        assert (top["name"], max(taste, key=lambda name: abs(taste[name]))) == (trait, trait)
        assert sign * top["weight"] > 2 * top["error"]
        assert found["command"].startswith("towerforge train ")


def test_a_liking_for_what_briefs_decide_teaches_nothing(fitted):
    found = fitted(partial(liking, "difficulty", 1))
    assert (found["reward"], "follow difficulty" in found["problem"]) == (None, True)
