import os
import shutil
import subprocess

import psutil
import pytest
import torch

from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install import carried
from python_agent.engine.install.drawing import is_software, renderer_on
from python_agent.errors import InputError
from python_agent.jobs import bundling
from reward_gpu import Scorer


def test_bad_options_are_refused_before_anything_is_fetched_and_leave_nothing(tmp_path):
    (tmp_path / "old.tar").write_text("kept")
    cases = {
        "ends in .tar": ("a.zip", None),
        "--force": ("old.tar", None),
        "no such weights": ("a.tar", tmp_path / "x.pth"),
    }
    for complaint, (name, weights) in cases.items():
        with pytest.raises(InputError, match=complaint):
            bundling.write_bundle(tmp_path / name, weights=weights)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.tar", "kept")]


def test_scoring_finds_the_weights_where_a_bundle_puts_them(alexnet_file, tmp_path, monkeypatch):
    bundling._gather_weights(tmp_path, alexnet_file)
    monkeypatch.setattr(torch.hub, "get_dir", lambda: tmp_path / "torch/hub")
    assert Scorer("cpu", network="alex").perceptual == "lpips-alex"


def test_the_launcher_names_the_python_that_the_bundle_is_for(tmp_path):
    shutil.copy(bundling.LAUNCHER, tmp_path / "towerforge")
    (tmp_path / "made-for").write_text("3.5 sparc\n")
    done = subprocess.run(["sh", tmp_path / "towerforge", "doctor"], capture_output=True, text=True)
    assert done.returncode == 1 and "for Python 3.5 on sparc" in done.stderr
    assert not (tmp_path / "venv").exists()


@pytest.mark.slow
def test_the_carried_programs_draw_after_a_move_with_none_of_this_machines(tmp_path, monkeypatch):
    carried.gather(tmp_path / "made here")
    commands = carried.settle((tmp_path / "made here").rename(tmp_path / "used there"))
    monkeypatch.setenv("PATH", f"{commands}:{os.environ['PATH']}")
    monkeypatch.setenv("GODOT", str(commands / "godot"))
    screen = Screen(False)
    try:
        assert is_software(renderer_on(screen.environment()))
        libraries = [
            one.path for one in psutil.Process(screen._server.pid).memory_maps() if ".so" in one.path
        ]
        assert libraries and all(name.startswith(str(tmp_path)) for name in libraries)
    finally:
        screen.close()
        shutil.rmtree(tmp_path / "used there")
