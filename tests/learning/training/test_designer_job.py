import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
import torch
from filelock import FileLock
from PIL import Image, ImageDraw
from samples import TINY_RUN, as_options, command, tiny_settings, towerforge
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import python_agent
from python_agent import Order, Stopped
from python_agent.errors import InputError
from python_agent.learning.runs.folder import RunFolder

TRAIN = ["train", "testing", *as_options(TINY_RUN)]


def metrics(run):
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def summary(run):
    return json.loads((run / "summary.json").read_text())


def weights(run):
    newest = max((run / "checkpoints").glob("checkpoint-*.pt"))
    state = torch.load(newest, weights_only=True)["state"]
    learners = [state["learner"], state["waves"]["learner"]]
    return torch.cat([value.flatten() for one in learners for value in one["network"].values()])


def train(run, *overrides):
    return python_agent.train(tiny_settings(*overrides), run)


def stop_at(stage, runs, arguments, number):
    """Start a trainer, and send it a signal once the metrics of a run in `runs` show `stage`."""
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as trainer:
        while trainer.poll() is None and not any(
            f'"stage": "{stage}"' in lines.read_text() for lines in runs.glob("*/metrics.jsonl")
        ):
            time.sleep(0.01)
        trainer.send_signal(number)
        return trainer.communicate()[1], trainer.returncode


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    run = tmp_path_factory.mktemp("runs") / "a <b>run é"
    result = towerforge(*TRAIN, "--run", run)
    assert result.returncode == 0, result.stderr
    assert result.stdout == ""
    return run


def test_a_run_leaves_its_summary_metrics_and_log(finished):
    found = summary(finished)
    assert (found["episodes"], found["perceptual"], found["engine_restarts"]) == (48, "resnet18", 0)
    for stage in ("before", "warm_start", "after"):
        assert all(
            0 <= found[stage][name] <= 1
            for name in ("usable_share", "difficulty_error", "perceptual_distance")
        )
    assert found["onnx_difference"] <= 1e-4
    episodes = [row["episodes"] for row in metrics(finished)]
    assert episodes == sorted(episodes)
    last_update = [row for row in metrics(finished) if row["stage"] == "ppo"][-1]
    assert {f"reward/{part}" for part in ("gameplay", "visual", "code", "performance")} <= set(last_update)
    assert {"waves/return", "waves/hindsight_loss", "waves/kl"} <= set(last_update)
    assert (found["designer_version"], (finished / "imitation.onnx").is_file()) == (2, True)
    assert "After PPO" in (finished / "run.log").read_text()
    assert sorted(path.name[:4] for path in (finished / "checkpoints").iterdir()) == ["best", *["chec"] * 3]


def test_a_run_leaves_levels_that_play_as_recorded(finished, godot, validate_glb):
    base = finished / "levels" / "level_001"
    stored = json.loads(base.with_suffix(".json").read_text())
    assert (
        godot.playtest([base.with_suffix(".level").read_text()], [stored["playtest"]["seed"]])[0][
            "difficulty"
        ]
        == stored["playtest"]["difficulty"]
    )
    assert validate_glb(base.with_suffix(".glb"))["issues"]["numErrors"] == 0
    assert Image.open(base.with_suffix(".png")).size == (160, 120)


def test_a_run_leaves_pictures_and_a_report(finished):
    assert Image.open(finished / "progress.gif").n_frames == 3
    tags = EventAccumulator(str(finished / "tensorboard")).Reload().Tags()
    assert tags["images"] == ["targets and results"]
    assert "ppo/kl" in tags["scalars"]
    page = (finished / "report.html").read_text()
    assert "levels/level_001.png" in page
    assert "a &lt;b&gt;run é" in page


@pytest.mark.slow
def test_the_same_command_resumes_and_ends_with_the_weights_of_an_unbroken_run(finished, tmp_path):
    train = [*TRAIN, "--set", f"logging.log_dir={tmp_path}"]
    said, code = stop_at("drafts", tmp_path, train, signal.SIGTERM)
    assert (code, "resume with" in said, "Traceback" in said) == (130, True, False)
    [run] = tmp_path.iterdir()
    with pytest.raises(InputError, match=r"other settings for training\.seed"):
        python_agent.train(tiny_settings("training.seed=1"), run)
    assert stop_at("ppo", tmp_path, train, signal.SIGKILL)[1] == -signal.SIGKILL
    newest = max((run / "checkpoints").glob("checkpoint-*.pt"))
    content = bytearray(newest.read_bytes())
    content[len(content) // 2] ^= 1
    newest.write_bytes(content)

    result = towerforge("train", "--run", run)
    assert result.returncode == 0, result.stderr
    assert "is damaged" in result.stderr
    assert torch.equal(weights(run), weights(finished))
    assert [row["episodes"] for row in metrics(run)] == [row["episodes"] for row in metrics(finished)]
    assert (run / "levels/level_001.level").read_text() == (finished / "levels/level_001.level").read_text()
    status = json.loads(towerforge("status", "--json", env={**os.environ, "LOG_DIR": str(tmp_path)}).stdout)
    assert (status["state"], status["episodes"], status["run"]) == ("finished", 48, str(run))
    assert set(status["failures"]) == {"trainer_killed", "damaged_checkpoint"}
    assert "damaged_checkpoint x1" in towerforge("status", run).stdout


@pytest.mark.slow
def test_a_curriculum_run_leaves_a_designer_and_a_reviser_that_generate_uses(tmp_path):
    small = [
        "curriculum.enabled=true",
        "curriculum.first_side=8",
        "curriculum.last_side=11",
        "revision.episodes=12",
    ]
    found = train(tmp_path / "run", *small, "curriculum.scaffold_share=0.4")
    assert (found["episodes"], found["briefs_version"]) == (60, 2)
    assert {"validation", "revision"} <= {row["stage"] for row in metrics(tmp_path / "run")}
    order = Order(count=4, tries=3)
    assert python_agent.generate(
        tmp_path / "out", order, policy=tmp_path / "run/designer.onnx", formats="json"
    ).revised


@pytest.mark.slow
def test_the_job_learns_from_a_folder_of_sketches(tmp_path, finished):
    folder = tmp_path / "my sketches"
    folder.mkdir()
    (folder / "notes.txt").write_text("not a picture")
    for name, size in [("wide.JPG", (900, 400)), ("tiny.png", (23, 31))]:
        picture = Image.new("RGB", size, "white")
        corners = np.array([[0, 0.25], [0.75, 0.25], [0.75, 0.75], [0.15, 0.75]]) * size
        ImageDraw.Draw(picture).line(corners.ravel().tolist(), "navy", size[0] // 15)
        picture.save(folder / name)
    longer = [
        "training.max_episodes=216",
        "warm_start.share=0.93",
        "warm_start.epochs=8",
        "evaluation.briefs=12",
    ]
    found = train(
        tmp_path / "run",
        f"targets.folder={folder}",
        "training.seed=1",
        "environment.grid_size=[9,8]",
        *longer,
    )
    assert found["after"]["ssim"] > found["before"]["ssim"] + 0.1
    assert found["after"]["perceptual_distance"] < found["before"]["perceptual_distance"]
    assert 0 < found["after"]["own_perceptual_distance"] < 1
    losses = [row["imitation_loss"] for row in metrics(tmp_path / "run") if "imitation_loss" in row]
    assert losses[-1] < 0.8 * losses[0]
    assert json.loads((tmp_path / "run/levels/level_001.json").read_text())["size"] == [9, 8]


@pytest.mark.slow
def test_programs_that_are_cut_off_are_counted_and_training_goes_on(tmp_path):
    one_by_one = ["training.use_vectorized_env=false", "training.max_episodes=8", "warm_start.share=0"]
    elsewhere = tmp_path / "shared checkpoints"
    settings = tiny_settings(
        "training.max_steps_per_episode=20", f"training.checkpoint_dir={elsewhere}", *one_by_one
    )
    with pytest.raises(Stopped):
        python_agent.train(settings, tmp_path / "run", callback=lambda row: row["stage"] == "ppo")
    assert [row["cut_off"] for row in metrics(tmp_path / "run") if row["stage"] == "ppo"] == [1]
    assert list(elsewhere.glob("*/checkpoint-*.pt"))


def test_a_folder_that_is_not_free_is_refused_and_left_alone(finished, tmp_path):
    def refused(path, message, *overrides):
        with pytest.raises(InputError, match=message), RunFolder(path, tiny_settings(*overrides), "designer"):
            pass

    refused(finished, "is finished")
    (tmp_path / "thesis.txt").write_text("mine")
    refused(tmp_path, "holds files but no run")
    refused(tmp_path / "thesis.txt", "choose another")
    with RunFolder(tmp_path / "run", tiny_settings(), "designer"):
        pass
    refused(tmp_path / "run", "auto_resume is off", "training.auto_resume=false")
    with FileLock(tmp_path / "run/.lock"):
        refused(tmp_path / "run", "another trainer")
    assert (tmp_path / "thesis.txt").read_text() == "mine"


@pytest.mark.slow
def test_it_trains_under_rules_whose_enemies_have_other_names(tmp_path):
    summary = train(tmp_path / "run", "environment.rules=keep")
    assert (summary["episodes"], summary["panel"]) == (48, 2)
    assert "grunt" in "".join(path.read_text() for path in (tmp_path / "run").glob("levels/*.level"))
