"""Faults that a job survives, or stops at with a clear message. `tests/stress` has those of processes."""

import json
import logging
import math
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from samples import WINDING, tiny_settings

from python_agent import Stopped, TowerforgeError, train
from python_agent.config.schema import Alerts, Training
from python_agent.engine.bridge import wire
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import EngineError, InputError, LevelCrash
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.episode import Episode
from python_agent.learning.runs import folder, live
from python_agent.learning.runs.checkpoints import Checkpoints
from python_agent.learning.runs.health import Health
from python_agent.learning.runs.status import status_of

PPO_ONLY = ("warm_start.share=0", "training.max_episodes=800")


def rounds(run, count, *overrides, after_each=lambda number: None, **options):
    """The metrics of the next `count` PPO rounds."""
    rows = []

    def watch(row):
        if row["stage"] == "ppo":
            rows.append(row)
            after_each(len(rows))
        return len(rows) == count

    with pytest.raises(Stopped):
        train(tiny_settings(*PPO_ONLY, *overrides), run, callback=watch, **options)
    return rows


def counts(run):
    return {kind: found["count"] for kind, found in status_of(run)["failures"].items()}


def crash_on(monkeypatch, is_fatal):
    """Godot is asked something that it fails at, whenever it is to play such a program."""
    send = wire.send

    def spoiled(connection, request, deadline):
        items = request["items"] if request["op"] in ("playtest", "design") else []
        fatal = any(is_fatal(item.get("program") or item["brief"]["map"]) for item in items)
        send(connection, {"op": "playtest"} if fatal else request, deadline)

    monkeypatch.setattr(wire, "send", spoiled)


def test_the_levels_that_crash_godot_are_found_among_a_batch(monkeypatch):
    programs = [WINDING.replace("gold 150", f"gold {gold}") for gold in (1, 2, 3, 4)]
    crash_on(monkeypatch, lambda program: program == programs[1])
    with GodotClient(tiny_settings("engine.workers=1")) as godot, pytest.raises(LevelCrash) as caught:
        godot.playtest(programs, [0] * 4)
    assert caught.value.programs == [programs[1]]


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_level_that_always_crashes_godot_is_set_aside_in_any_stage(tmp_path, monkeypatch, version):
    seen = []

    def is_fatal(program):
        seen.extend([program] * (program not in seen))
        return seen.index(program) in (1, 13)

    crash_on(monkeypatch, is_fatal)
    rows = rounds(tmp_path, 2, "engine.workers=1", f"model.version={version}")

    assert {path.read_text() for path in (tmp_path / "set_aside").iterdir()} == {seen[1], seen[13]}
    assert (counts(tmp_path)["level_set_aside"], sum(row["left_out"] for row in rows)) == (2, 1)
    assert "restarts" in status_of(tmp_path)["alerts"]


@pytest.mark.slow
def test_a_blank_frame_is_drawn_again_and_never_scored(monkeypatch):
    receive, blanks, failures = wire.receive, [1], []

    def blanked(connection, deadline):
        reply = receive(connection, deadline)
        if "frames" in reply and blanks and blanks.pop():
            reply["frames"][-1] = 0
        return reply

    monkeypatch.setattr(wire, "receive", blanked)
    with GodotClient(tiny_settings("render.cache_size=0")) as godot:
        godot.on_failure = lambda kind, _: failures.append(kind)
        frames = godot.frames([WINDING] * 2, 64)
        assert (failures, (frames[0] == frames[1]).all()) == (["blank_frame"], True)
        blanks += [1] * 3
        with pytest.raises(EngineError, match="blank frame"):
            godot.frames([WINDING], 64)


@pytest.mark.slow
def test_drawing_survives_a_frozen_display_within_the_render_timeout():
    with GodotClient(tiny_settings("render.render_timeout=3", "render.cache_size=0")) as godot:
        expected = godot.frames([WINDING], 64)
        frozen = godot._screen._server
        os.kill(frozen.pid, signal.SIGSTOP)
        os.kill(godot.renderers.engines[0].process.pid, signal.SIGSTOP)
        assert (godot.frames([WINDING], 64) == expected).all()
        assert frozen.poll() is not None


@pytest.mark.slow
def test_a_failed_reward_is_tried_again_or_left_out_and_never_a_zero(tmp_path):
    calls = []

    def moody(level):
        calls.append(level["program"])
        if len(calls) in (1, 3, 4):
            raise ZeroDivisionError
        return math.nan if len(calls) in (5, 6) else 7 + 0 * level["playtest"]["difficulty"]

    [row] = rounds(tmp_path, 1, reward_terms={"moody": moody})

    assert (row["left_out"], row["reward/own/moody"]) == (2, 7)
    assert row["return"] > 6
    assert counts(tmp_path) == {"reward_exception": 3, "non_finite_reward": 2}


@pytest.mark.slow
def test_a_reward_that_always_fails_stops_the_run_until_it_is_mended(tmp_path):
    terms = tmp_path / "my terms.py"
    terms.write_text("def wet(level):\n    return len(level['water'])\n")
    own = f"reward.own_terms={terms}:wet"
    with pytest.raises(TowerforgeError, match="term wet raised KeyError"):
        rounds(tmp_path / "run", 1, own)
    terms.write_text("def wet(level):\n    return len(level['scenery']['water']) / 100\n")
    assert rounds(tmp_path / "run", 1, own)[0]["reward/own/wet"] > 0


def test_a_loss_that_is_not_finite_changes_no_weight_and_cannot_go_on_for_ever():
    network, failures, episode = torch.nn.Linear(2, 1), [], Episode({}, {}, np.zeros(1))
    learner, before = (
        Learner(network, Training(device="cpu"), lambda kind, _: failures.append(kind)),
        network.weight.clone(),
    )
    with pytest.raises(TowerforgeError, match="not finite"):
        for _ in range(100):
            learner.descend(lambda _: (network.weight.sum() * math.inf, {}), [episode], np.array([0]), 0.1)
    assert torch.equal(network.weight, before)
    assert failures == ["non_finite_loss"] * 7


@pytest.mark.slow
def test_live_edits_are_followed_bad_ones_refused_and_both_outlast_a_stop(tmp_path):
    edits = {
        1: "\ufeff[training]\r\nlearning_rate = 3e-2\r\n[reward]\r\ngameplay_weight = 2\r\n",
        2: "[reward]\ngameplay_weight = -1",
        4: "[training]\nseed = 5",
    }

    def edit(number):
        if number in edits:
            (tmp_path / "live.toml").write_bytes(edits[number].encode())

    rows = rounds(tmp_path, 4, after_each=edit) + rounds(tmp_path, 1)

    assert [row["weight/gameplay_weight"] for row in rows] == [0.6, 2, 2, 2, 2]
    assert [row["learning_rate"] for row in rows] == pytest.approx([3e-4] + [3e-2] * 4, rel=0.05)
    assert counts(tmp_path) == {"live_edit": 2}
    assert "training.seed cannot change" in status_of(tmp_path)["failures"]["live_edit"]["last"]


def test_every_line_of_the_live_file_can_be_switched_on(tmp_path):
    settings = tiny_settings("reward.taste.water=0.2")
    live.write_template(tmp_path, settings)
    path = tmp_path / "live.toml"
    path.write_text(path.read_text().partition("\n")[2].replace("# ", ""))
    changes = live.read_changes(tmp_path)
    assert {section: tuple(keys) for section, keys in changes.items()} == live.KEYS
    assert live.changed(tiny_settings(), changes) == settings
    with pytest.raises(InputError, match=r"did you mean training\.learning_rate"):
        live.changed(tiny_settings(), {"training": {"learnig_rate": 1}})


def test_the_best_checkpoint_outlasts_pruning_and_is_the_last_resort(tmp_path):
    checkpoints, said = Checkpoints(tmp_path), []
    for number in range(6):
        checkpoints.save({"number": number}, is_best=number == 1)
    assert checkpoints.newest(said.append)["number"] == 5
    for path in tmp_path.glob("checkpoint-*"):
        path.write_bytes(path.read_bytes()[:100])
    assert (checkpoints.newest(said.append)["number"], len(said)) == (1, 3)


def test_a_checkpoint_that_would_run_code_is_not_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"format": 1, "state": Trap()}, tmp_path / "checkpoint-000001.pt")
    assert Checkpoints(tmp_path).newest(lambda _: None) is None
    assert not (tmp_path / "ran").exists()


def test_the_log_rotates(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "LOG_BYTES", 1000)
    with folder.RunFolder(tmp_path, tiny_settings(), "designer"):
        for _ in range(100):
            logging.getLogger("python_agent").info("x" * 200)
    assert [path.stat().st_size <= 1000 for path in tmp_path.glob("run.log*")] == [True] * 4


def test_the_webhook_is_told_once_of_each_alert_and_its_failure_harms_nothing(tmp_path):
    told = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            told.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(500 if len(told) == 3 else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        health = Health(
            tmp_path, Alerts(webhook=f"http://127.0.0.1:{server.server_port}/", stall_rounds=2, restarts=2)
        )
        rows = []
        for earned, distinct in [(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (0, 1), (0, 0.1), (0, 0.1)]:
            rows.append({"episodes": len(rows), "return": earned, "on_brief": 0.1, "distinct": distinct})
            health.alerts(rows)
        for _ in range(2):
            health.failed("engine_hung", "silent")
        assert set(health.alerts(rows).values()) == {1}
        server.shutdown()

    assert [(one["alert"], one["episodes"]) for one in told] == [
        ("stall", 5),
        ("collapse", 6),
        ("restarts", 7),
    ]
    assert '"webhook"' in (tmp_path / "failures.jsonl").read_text()


def test_tensorboards_own_thread_leaves_a_full_disk_for_the_run_to_report(tmp_path):
    script = f"""
import resource, time
from pathlib import Path
from python_agent import load_settings
from python_agent.learning.runs.boards import Boards
boards = Boards(Path({str(tmp_path)!r}), "id", load_settings(None, environ={{}}), 0)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
try:
    for step in range(10**5):
        boards.record({{"return": 1.0}}, step)
except OSError as error:
    print(error.strerror)
boards.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, "Traceback" in done.stderr) == ("File too large\n", False)
