"""The core as it is built for other platforms, run by Wine and by QEMU."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from godot_scripts import run_script

from python_agent.engine.install.compilers import cross_compiler
from python_agent.engine.install.compiling import FLAGS
from python_agent.engine.install.extension import core
from python_agent.engine.install.game import playing_project
from python_agent.engine.install.system import install_packages
from python_agent.paths import ROOT
from python_agent.platforms import Platform

HERE, RELEASED = Path(__file__).parent, ROOT / "tests/released/256a546"
RUNNERS = {
    "windows.x86_64": ("wine", {"apt-get": "wine wine64", "dnf": "wine", "pacman": "wine"}),
    "linux.arm64": ("qemu-aarch64", dict.fromkeys(("apt-get", "dnf", "pacman"), "qemu-user")),
}


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("target", RUNNERS)
def test_it_gives_the_stored_hashes_and_the_same_panel_2_reports(target, tmp_path, monkeypatch):
    runner, packages = RUNNERS[target]
    if not shutil.which(runner):
        install_packages(packages, runner)
    monkeypatch.setenv("WINEPREFIX", str(tmp_path / "wine"))
    monkeypatch.setenv("WINEDEBUG", "-all")
    folder, program = core().addon / "src", tmp_path / "relay.exe"
    sources = [HERE / "relay.c", *set(folder.glob("*.c")) - {folder / "extension.c"}]
    # With musl it is static, and so needs none of ARM's libraries here.
    compiler = [
        word.replace("linux-gnu.2.28", "linux-musl") for word in cross_compiler(Platform(*target.split(".")))
    ]
    subprocess.run([*compiler, *FLAGS, "-Werror", "-I", folder, *sources, "-o", program], check=True)
    subprocess.run([runner, program], input=b"0\n", check=True)

    games = list(map(json.loads, (RELEASED / "games.jsonl").open()))[:: 1 if runner == "wine" else 4]
    for game in games:
        game["rules"] = (
            str(RELEASED / game["rules"]) if game["rules"] else "res://addons/towerforge/rules/rules.json"
        )
    request = {"command": [shutil.which(runner), str(program)], "games": games}
    found = run_script(playing_project(), HERE / "play_through_relay.gd", request)
    assert found["requests"] > 20 * len(games)
    for game, played in zip(games, found["games"], strict=True):
        assert played["hashes"] == {cut: state["hash"] for cut, state in game["states"].items()}
        assert played["panel_2_agrees"]
