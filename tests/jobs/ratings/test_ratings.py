import csv
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import WINDING, tiny_settings, towerforge
from serving import serving

from python_agent import InputError, Stopped, load_settings, train
from python_agent.config.schema import Reward
from python_agent.jobs.ratings import preferences
from python_agent.jobs.ratings.level_set import LevelSet, level_files
from python_agent.jobs.ratings.store import Rating, Store
from python_agent.jobs.ratings.teaching import teach
from python_agent.learning.reward.traits import traits
from python_agent.paths import SHIPPED_DESIGNER


@pytest.fixture
def levels(tmp_path, some_levels, godot):
    return LevelSet(shutil.copytree(some_levels, tmp_path / "my levels"), godot)


def water(levels, name):
    return len(levels.played(name).level["scenery"]["water"])


def compare(levels, count, liking):
    """A scripted rater."""
    for _ in range(count):
        level, other = levels.next("scripted", 2)
        better = ("neither", "level", "other")[int(np.sign(liking(levels, level) - liking(levels, other)))]
        levels.rate(Rating(rater="scripted", level=level, other=other, better=better))


@pytest.mark.slow
def test_comparisons_reveal_a_taste_and_give_settings_that_fine_tune(levels):
    compare(levels, 50, water)
    done = towerforge("rate", levels.folder, "--fit", "--json")

    found, settings = json.loads(done.stdout), load_settings(levels.folder / "rated.toml", check_paths=True)
    assert found["agreement"] > 0.75
    assert max(settings.reward.taste, key=settings.reward.taste.get) == "water"
    assert (settings.training.start_from[-13:], settings.warm_start.share) == ("designer.onnx", 0)
    assert len({frozenset((row["level"], row["other"])) for row in levels.store.rows()}) == 50
    (levels.folder / "rated.toml").write_text("# mine")
    with pytest.raises(InputError, match="by hand"):
        teach(levels.folder, tiny_settings())


def test_scores_count_within_each_rater_and_recalibrate_the_parts():
    rng, rows = np.random.default_rng(0), []
    for at in range(80):
        features = dict(zip(("code", "gameplay", "trees"), rng.random(3), strict=True))
        # The generous rater happens to see all the wooded levels.
        is_generous = features["trees"] > 0.5
        score = 1 + 2 * is_generous + int(3 * features["code"])
        rows.append(
            {
                "id": at,
                "rater": is_generous,
                "score": score,
                "better": None,
                "level_features": features,
                "other_features": None,
            }
        )
    reward = preferences.recalibrated(preferences.fit(rows), rows, Reward())

    assert reward["code_quality_weight"] > 1.5 * Reward().code_quality_weight
    assert sum(reward[name] for name in preferences.PARTS.values()) == pytest.approx(1, abs=1e-3)
    assert abs(reward["taste"]["trees"]) < 0.1
    assert preferences.held_out_agreement(rows) > 0.9


def test_too_few_or_meaningless_ratings_change_nothing(levels):
    compare(levels, 19, water)
    done = towerforge("rate", levels.folder, "--fit")
    assert (done.returncode, "19 ratings are too few" in done.stderr) == (1, True)
    for _ in range(19):
        levels.store.undo("scripted")
    compare(levels, 20, lambda *_: 0)
    assert "rate more" in teach(levels.folder, tiny_settings())["problem"]
    assert not (levels.folder / "rated.toml").exists()


def test_the_best_and_the_worst_are_offered_first(levels):
    compare(levels, 30, water)
    middle = np.median([water(levels, name) for name in level_files(levels.folder)])
    [best] = levels.next("new", 1)
    levels.rate(Rating(rater="new", level=best, score=5))
    [worst] = levels.next("new", 1)
    assert water(levels, worst) <= middle < water(levels, best)


@pytest.mark.slow
def test_a_running_job_follows_the_ratings_of_its_own_samples(tmp_path, godot, levels):
    run, rows = tmp_path / "run", []

    def watch(row):
        if row["stage"] == "ppo" and (run / "samples").exists():
            rows.append(row)
            if len(rows) == 1:
                assert "visual" in json.loads(min((run / "samples").glob("*.json")).read_text())["reward"]
                shutil.copytree(levels.folder, run / "levels")
                compare(LevelSet(run, godot), 30, water)
                assert teach(run, tiny_settings())["live"]
        return len(rows) == 2

    with pytest.raises(Stopped):
        train(tiny_settings("warm_start.share=0", "logging.snapshots=6"), run, callback=watch)
    assert ["reward/taste" in row for row in rows] == [False, True]


def test_the_parts_of_a_campaign_are_rated_together(tmp_path, godot):
    for part, gold in (("1", 100), ("2", 200), ("report", 300), ("nearest", 400)):
        (tmp_path / part).mkdir()
        (tmp_path / part / "level_001.level").write_text(WINDING.replace("gold 150", f"gold {gold}"))
    assert sorted(LevelSet(tmp_path, godot).next("me", 2)) == ["1-level_001", "2-level_001"]


def test_traits_are_shares_that_stop_at_1(godot):
    found = traits(godot.inspect([WINDING + "water 9 7 8\n"])[0]["level"])
    assert (found["water"], found["winding"], found["many_roads"]) == (1, pytest.approx(4 / 25 / 0.5), 0)


@pytest.mark.slow
def test_ratings_outlast_two_raters_at_once_a_kill_and_their_levels(levels):
    def rate(rater):
        with serving("rate", levels.folder) as server:
            for number in range(1, 21):
                rating = {"rater": rater, "level": f"level_{number:03}", "score": 3}
                assert server.post("/sets/my levels/ratings", json=rating).status_code == 201
            assert (
                server.delete("/sets/my levels/ratings/last", params={"rater": rater}).json()["level"]
                == "level_020"
            )
            server.process.kill()

    with ThreadPoolExecutor() as threads:
        list(threads.map(rate, ["one", "two"]))
    program = (levels.folder / "level_001.level").read_text()
    for path in levels.folder.glob("level_*"):
        path.unlink()

    rows = json.loads(towerforge("rate", levels.folder, "--json").stdout)["ratings"]
    assert sorted(row["rater"] for row in rows) == ["one"] * 19 + ["two"] * 19
    assert rows[0]["level_program"] == program


def test_the_terminal_compares_scores_and_undoes_and_notes_stay_text_in_a_spreadsheet(levels, tmp_path):
    keys = 'b [red]gone\nu\nwhat\nA =1+1, "é"\r\nm\n9\n4 [/]\nq\n'
    done = towerforge("rate", levels.folder, "--cli", "--rater", "@me", input=keys)
    assert (done.returncode, done.stdout.count("none of the answers"), "losses by wave" in done.stdout) == (
        0,
        2,
        True,
    )

    assert towerforge("rate", levels.folder, "--export", tmp_path / "all.CSV").returncode == 0
    with (tmp_path / "all.CSV").open(encoding="utf-8-sig", newline="") as file:
        stored = list(csv.DictReader(file))
    rows = [(row["rater"], row["better"], row["score"], row["note"]) for row in stored]
    assert stored[0]["better_column"] == "level"
    assert rows == [("'@me", stored[0]["level"], "", '\'=1+1, "é"'), ("'@me", "", "4", "[/]")]
    assert "--force" in towerforge("rate", levels.folder, "--export", tmp_path / "all.CSV").stderr


def test_ratings_of_a_newer_version_are_refused(tmp_path):
    database = sqlite3.connect(tmp_path / "ratings.sqlite")
    database.execute("PRAGMA user_version = 2")
    database.close()
    with pytest.raises(InputError, match="upgrade"):
        Store(tmp_path).rows()


def test_a_repeated_request_stores_or_undoes_once_and_undos_at_once_each_take_one(levels):
    rating = Rating(rater="me", level="level_001", score=3)
    assert [levels.rate(rating, key) for key in "aabcdef"] == [1, 1, 2, 3, 4, 5, 6]
    assert [levels.store.undo("me", "a")["id"] for _ in range(2)] == [6, 6]
    with ThreadPoolExecutor(4) as threads:
        assert sorted(row["id"] for row in threads.map(levels.store.undo, ["me"] * 4)) == [2, 3, 4, 5]


def test_an_unfinished_level_is_passed_over_until_it_is_mended(tmp_path, godot):
    for name, text in {"a": WINDING, "b": "size 9x9", "c": "\0"}.items():
        (tmp_path / f"{name}.level").write_text(text)
    levels = LevelSet(tmp_path, godot)
    assert (levels.next("me", 1), list(levels.first()[1])) == (["a"], ["b", "c"])
    (tmp_path / "b.level").write_text(WINDING + "trees 0 7 0")
    assert sorted(levels.next("me", 2)) == ["a", "b"]


@pytest.mark.slow
def test_training_with_the_fitted_settings_moves_levels_toward_the_taste(levels, tmp_path, godot):
    def water_in_maps_of(policy):
        briefs = [
            {"size": [10, 10], "difficulty": 0.4, "waves": 5, "tries": 1, "seed": seed} for seed in range(96)
        ]
        made = godot.design({"policy": str(policy)}, briefs)
        return np.array([traits(one["level"])["water"] for one in made])

    compare(levels, 40, water)
    assert not teach(levels.folder, load_settings(None, environ={}))["problem"]
    short = [
        "training.max_episodes=768",
        "ppo.rollout_episodes=64",
        "waves.most=5",
        "targets.picture_share=0",
        "scoring.network=resnet18",
    ]
    unwatched = [
        "evaluation.briefs=2",
        "evaluation.validation_briefs=2",
        "evaluation.final_levels=1",
        "logging.snapshots=1",
    ]
    train(load_settings(levels.folder / "rated.toml", [*short, *unwatched], environ={}), tmp_path / "run")
    before, after = map(water_in_maps_of, (SHIPPED_DESIGNER, tmp_path / "run/designer.onnx"))
    assert after.mean() - before.mean() > 3 * np.hypot(before.std(), after.std()) / len(after) ** 0.5
