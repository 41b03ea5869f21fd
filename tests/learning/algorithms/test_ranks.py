import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import torch
from echo import Echo
from samples import TINY_RUN, as_options

from python_agent.config.schema import Ppo, Training
from python_agent.files import read_json_lines
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.algorithms.ppo import update
from python_agent.learning.runs.status import status_of

HERE = Path(__file__).parent
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
TWO_RANKS = [*TORCHRUN, "--nproc-per-node=2"]


@pytest.mark.slow
def test_two_ranks_keep_equal_weights_that_are_those_of_one_process_on_the_joined_batch(tmp_path):
    paths = os.pathsep.join([str(HERE.parents[1] / "helpers"), *sys.path])
    subprocess.run(
        [*TWO_RANKS, HERE / "ranks_update.py", tmp_path], check=True, env=os.environ | {"PYTHONPATH": paths}
    )
    (first, episodes, blamed), (second, _, _) = (
        torch.load(tmp_path / f"{rank}.pt", weights_only=False) for rank in (0, 1)
    )
    torch.manual_seed(0)
    alone = Learner(Echo(), Training(learning_rate=0.01, batch_size=8, device="cpu"))
    before = alone.network.head.weight.clone()
    update(alone, episodes, Ppo(), 0, np.random.default_rng(7))

    torch.testing.assert_close(first, second, rtol=0, atol=0)
    # Attention ignores the keys' bias, so its gradient is rounding, which Adam scales up.
    del first["transformer.blocks.0.project.bias"]
    torch.testing.assert_close(
        first, {name: alone.network.state_dict()[name] for name in first}, rtol=0, atol=1e-4
    )
    assert (len(episodes), blamed) == (22, ["size 7x7"])
    assert (first["head.weight"] - before).abs().max() > 0.02


@pytest.mark.slow
def test_a_job_whose_rank_is_killed_resumes_from_its_checkpoint(tmp_path):
    run, longer = tmp_path / "run", ["training.max_episodes=96", "warm_start.share=0.25"]
    train = ["-m", "--", "python_agent", "train", "testing", "--run", run, *as_options([*TINY_RUN, *longer])]
    with subprocess.Popen([*TWO_RANKS, "--max-restarts=1", *train], stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None and not any("kl" in row for row in read_json_lines(run / "metrics.jsonl")):
            time.sleep(0.02)
        by_rank = {one.environ()["RANK"]: one for one in psutil.Process(job.pid).children()}
        assert all(any("godot" in child.name() for child in one.children()) for one in by_rank.values())
        by_rank["1"].send_signal(signal.SIGKILL)
        said = job.communicate()[1]

    assert job.returncode == 0, said
    summary = json.loads((run / "summary.json").read_text())
    assert (summary["ranks"], summary["episodes"], status_of(run)["state"]) == (2, 96, "finished")
    assert (said.count("Training the designer"), said.count("Resuming the designer")) == (1, 1)
    rows = read_json_lines(run / "metrics.jsonl")
    assert [row["episodes"] for row in rows if row["stage"] == "ppo"] == list(range(32, 97, 8))
    assert summary["games"] >= 96 * 5
