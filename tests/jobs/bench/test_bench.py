"""The benchmarks on a sliver of their work. Each compares its sides' results; no test reads a time."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from python_agent.config.loading import load_settings
from python_agent.errors import InputError, TowerforgeError
from python_agent.frontends.cli.app import app
from python_agent.jobs.bench import (
    bridge,
    environment,
    fast_paths,
    learner,
    rendering,
    saved,
    scaling,
    scoring,
    simulation,
    stock,
    training,
    work,
)
from python_agent.jobs.bench.measuring import Plan, Result, in_turn

TINY = Plan(load_settings(None, ["engine.workers=1", "training.device=cpu"]), repeats=1, levels=2)


def bench(*arguments):
    return CliRunner().invoke(app, ["bench", *map(str, arguments)])


@pytest.fixture
def measured(monkeypatch):
    """What `simulation` reports; a test may put another result in its place."""
    results = [Result(100.0, 10.0, "games/s", 10, also={"slow": Result(2.0, 8.0, "s")})]
    monkeypatch.setattr(simulation, "measure", lambda _plan: results[0])
    monkeypatch.setattr("torch.set_num_threads", lambda _count: None)
    return results


def test_sides_take_turns_and_each_gets_its_median():
    order, times = [], iter([1, 50, 9, 20, 2, 30])
    sides = {name: lambda name=name: (order.append(name) or next(times), 0) for name in "ab"}
    assert in_turn(sides, 3) == {"a": 2, "b": 30}
    assert "".join(order) == "ababab"


def test_sides_that_disagree_get_no_time():
    with pytest.raises(TowerforgeError, match="different results"):
        in_turn({"ours": lambda: (1, [1, 2]), "stock": lambda: (1, [1, 3])}, 1)


def test_games_stepped_by_frames_end_as_those_run_flat_out_and_in_threads():
    programs = work.programs()[:2]
    hashes = [
        simulation.play(programs, per_frame, threads=threads)[1] for per_frame, threads in ((0, 2), (16, 1))
    ]
    assert hashes[0] == hashes[1] and len(set(hashes[0])) > 10


@pytest.mark.slow
def test_the_simulation_and_the_environments_have_their_rows_under_both_games():
    assert list(simulation.measure(TINY).also) == ["side_by_side", "two_threads", "keep", "keep_two_threads"]
    assert list(environment.measure(TINY).also)[:3] == ["keep", "drafted", "designer"]


@pytest.mark.slow
def test_the_atlas_draws_what_single_requests_do():
    assert rendering.measure(TINY).details["frames"] == 2 * rendering.PASSES


def test_scoring_agrees_with_the_libraries_without_godot(monkeypatch):
    monkeypatch.setenv("GODOT", "/nowhere")
    result = scoring.measure(TINY)
    assert result.details["pairs"] == 8
    assert result.also["fresh"].baseline == result.baseline


@pytest.mark.slow
def test_the_stock_client_sees_what_our_bridge_does_and_maskable_ppo_plays_legally():
    assert bridge.measure(Plan(repeats=1, levels=6)).details["decisions"] == 108
    from python_agent.jobs.bench.maskable import maskable_ppo

    with stock.stock_env(2, 16, [work.programs()[:1]] * 2) as env:
        steps = [
            maskable_ppo(env, policy, 0).learn(1).num_timesteps for policy in ("stock_policy", "move_scorer")
        ]
    assert steps == [64, 64]


def test_a_race_ends_at_each_sides_first_check_past_the_bar():
    ours = [training.Check(2, 16, 0.4), training.Check(30, 1024, 0.2)]
    stock = [training.Check(4, 512, 0.7), training.Check(10, 1024, 0.6), training.Check(240, 9000, 0.3)]
    easy, hard = (training.race(ours, stock, bar) for bar in (0.65, 0.25))
    assert (easy.ratio, easy.is_bound, hard.ratio, hard.is_bound) == (5, False, 8, True)
    assert training.race(ours, stock, 0.1) is None


def test_each_side_of_several_races_has_its_own_median():
    races = [Result(3, 40, "s", is_bound=True), Result(9, 10, "s"), Result(4, 20, "s")]
    found = training.median_of(races)
    assert (found.ours, found.baseline, found.is_bound) == (4, 20, False)
    with pytest.raises(TowerforgeError, match="did not reach"):
        training.median_of([*races, None])


def test_the_stored_episodes_fit_the_designer_and_move_its_weights():
    vocabulary, stored = work.episodes()
    pupil = learner.new_learner(TINY.settings, vocabulary, compiles=False)
    episodes = learner.rollout(pupil, stored[:2], 3)
    assert all(episode.log_probs.min() > -20 for episode in episodes), "a stored action is masked"
    assert np.isfinite(learner.updates(pupil, episodes, TINY.settings, [])()[1]).all()
    assert pupil.network.word_head.weight.any()
    assert learner.writing(TINY, pupil, stored[:2]).unit == "steps/s"


def test_the_scaled_levels_have_ten_times_the_waves_or_the_area(godot):
    [plain] = work.programs()[:1]
    [large] = scaling.on_larger_maps(godot, [plain])
    before, longer, larger = (
        one["level"] for one in godot.inspect([plain, scaling.with_more_waves(plain), large])
    )
    assert longer["waves"] == before["waves"] * 10
    assert (larger["size"], larger["waves"]) == ([32, 32], before["waves"])
    assert len(larger["roads"][0]) > 2.5 * len(before["roads"][0])


def test_json_is_one_object_by_benchmark(measured):
    found = json.loads(bench("Simulation", "--json").stdout)["simulation"]
    assert [found[key] for key in ("ours", "baseline", "unit", "ratio")] == [100, 10, "games/s", 10]
    assert found["also"]["slow"]["ratio"] == 4


def test_a_regression_from_a_saved_result_is_flagged(measured, tmp_path):
    path = tmp_path / "saved.json"
    assert bench("simulation", "--save", path).exit_code == 0
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    measured[0] = replace(measured[0], ours=85.0)
    assert bench("simulation", "--compare", path).exit_code == 0
    measured[0] = replace(measured[0], also={"slow": Result(3.0, 8.0, "s")})
    slower = bench("simulation", "--compare", path)
    assert str(slower.exception).endswith("more than 20%: simulation.slow")
    assert "ours -33% on saved REGRESSION" in slower.stdout


def test_on_another_machine_ratios_are_compared(measured, tmp_path):
    saved.save(tmp_path / "saved.json", {"simulation": measured[0]})
    elsewhere = saved.load(tmp_path / "saved.json").model_copy(update={"machine": {"cores": 96}})
    changes = saved.changes(elsewhere, {"simulation": Result(50.0, 5.0, "games/s")}, 0.2)
    assert changes == {"simulation": saved.Change(1.0, "ratio", False)}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "Invalid JSON"),
        ("[" * 100_000, "Invalid JSON"),
        ('{"simulation": {}}', "format: Field required"),
        ('{"format": 1, "work": 0, "machine": {}, "results": {}}', "other levels"),
        ('{"format": 1, "work": 1, "machine": {}, "results": {}}', "none of these"),
        ('{"format": 1, "work": 1, "machine": {}, "results": {"a": {"ours": 0}}}', "results: a: ours"),
    ],
    ids=range(6),
)
def test_a_bad_saved_file_is_refused(measured, tmp_path, content, complaint):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(InputError, match=f"bad.json: .*{complaint}"):
        raise bench("simulation", "--compare", tmp_path / "bad.json").exception


def test_bad_options_are_refused_before_measuring(measured, tmp_path):
    cases = {
        "did you mean": ["scorng"],
        "--save": ["--save", tmp_path],
        "--tolerance": ["--tolerance", "nan"],
    }
    for complaint, arguments in cases.items():
        result = bench("simulation", *arguments)
        assert isinstance(result.exception, InputError)
        assert complaint in str(result.exception).lower()
        assert "measuring" not in result.output


@pytest.mark.slow
def test_each_fast_path_gives_what_its_plain_stand_in_does():
    assert list(fast_paths.measure(TINY).also) == [
        "lanes",
        "ssim",
        "graph_parts",
        "bands",
        "shapes",
        "allocator",
        "selection",
        "sprites",
    ]
