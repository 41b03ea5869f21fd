import json
import os
import subprocess
import sys

import pytest
from samples import TINY_RUN

from python_agent.paths import ROOT


@pytest.mark.slow
def test_the_example_runs_and_logs_to_weights_and_biases_offline(tmp_path):
    offline = {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false"}
    offline |= {f"WANDB_{kind}_DIR": str(tmp_path / "wandb") for kind in ("CACHE", "CONFIG", "DATA")}
    example = [sys.executable, ROOT / "docs/examples/python_api.py", tmp_path, *TINY_RUN]

    done = subprocess.run(
        [*example, "logging.wandb_project=trial"], capture_output=True, text=True, env=os.environ | offline
    )

    assert done.returncode == 0, done.stderr
    assert all(
        words in done.stdout for words in ("48 episodes: return", "level_002.level: difficulty", "SSIM of")
    )
    assert "reward/own/lakes" in json.loads((tmp_path / "run/metrics.jsonl").read_text().splitlines()[-3])
    [logged] = tmp_path.glob("run/wandb/offline-run-*/*.wandb")
    assert b"ppo/clip_fraction" in logged.read_bytes()
