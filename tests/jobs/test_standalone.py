import hashlib
import json
import re
import shutil
import subprocess
import zipfile

import pytest
from samples import HARBOUR, towerforge

from python_agent.engine.bridge.screen import Screen
from python_agent.engine.install import release
from python_agent.engine.install.godot import godot_prefix
from python_agent.engine.install.template import install_template
from python_agent.errors import SetupError
from python_agent.jobs.standalone import PACK, PROGRAM
from python_agent.paths import GODOT_PROJECT

# Release templates, unlike the editor, fail to disconnect some of the engine's own signal handlers.
TEMPLATE_NOISE = "callable: ''."


def build(*arguments):
    return towerforge("build-game", *arguments)


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Built over an earlier build, then moved."""
    folder = tmp_path_factory.mktemp("game")
    script(folder / "built" / PROGRAM, "exit 1")
    (folder / "built/notes.txt").write_text("mine")
    done = build("--out", folder / "built", "--force", "--pack", HARBOUR)
    assert (done.returncode, done.stdout) == (0, f"{folder / 'built' / PROGRAM}\n"), done.stderr
    yield (folder / "built").rename(folder / "moved here") / PROGRAM
    shutil.rmtree(folder)


def play(game, home, *arguments, **environment):
    environment = {"PATH": "", "HOME": str(home), **environment}
    done = subprocess.run(
        [game, *arguments], capture_output=True, text=True, env=environment, cwd=home, timeout=200
    )
    assert done.returncode == 0, done.stderr
    errors = [line for line in done.stderr.splitlines() if "ERROR" in line]
    assert not [line for line in errors if not line.endswith(TEMPLATE_NOISE)]
    return done


def test_the_game_designs_and_plays_a_level_with_no_python(game, tmp_path, godot):
    done = play(game, tmp_path, "--headless", "--", "--demo", LD_DEBUG="libs")

    result = json.loads(done.stdout.splitlines()[-1])
    assert "theme harbour\n" in result["program"] and "skin base " in result["program"]
    level = godot.inspect([re.sub("(theme|skin) .*", "", result["program"])])[0]["level"]
    assert 0 <= result["lives"] <= level["lives"]
    assert result["won"] == (result["lives"] > 0)
    loaded = [
        line.split("calling init: ")[1] for line in done.stderr.splitlines() if "calling init: " in line
    ]
    assert any("libonnxruntime" in path and path.startswith(str(game.parent)) for path in loaded)
    assert not [path for path in loaded if "python" in path or str(godot_prefix()) in path]


def test_the_pack_holds_the_levels_as_text(game):
    pack = next(game.parent.rglob(PACK)).read_bytes()
    levels = list((GODOT_PROJECT / "levels").glob("*.level"))
    assert levels
    assert all(level.read_bytes() in pack for level in levels)


def test_the_game_opens_a_window(game, tmp_path):
    screen = Screen(False)
    try:
        done = play(game, tmp_path, "--audio-driver", "Dummy", "--quit-after", "5", **screen.environment())
    finally:
        screen.close()
    assert "OpenGL" in done.stdout


def test_nothing_is_replaced_unasked(game):
    assert (game.parent / "notes.txt").read_text() == "mine"
    done = build("--out", game.parent)
    assert done.returncode == 2
    assert f"{game} exists" in done.stderr


def test_bad_options_exit_2_and_write_nothing(tmp_path):
    old = script(tmp_path / "old", "echo 4.1.2.stable.official.abc")
    cases = {
        "template is of 4.1.2.stable": ["--out", tmp_path / "game", "--template", old],
        "No such file": ["--out", tmp_path / "game", "--template", tmp_path / "absent"],
        "a folder that can be written": ["--out", old / "game"],
    }
    for complaint, arguments in cases.items():
        done = build(*arguments)
        assert (done.returncode, "Traceback" in done.stderr) == (2, False)
        assert complaint in done.stderr
    assert list(tmp_path.iterdir()) == [old]


def test_a_users_own_godot_needs_its_own_templates(tmp_path, monkeypatch):
    monkeypatch.setenv("GODOT", str(script(tmp_path / "godot", "echo 4.5.stable.official.abc")))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    expected = tmp_path / "godot/export_templates/4.5.stable/linux_release.x86_64"
    done = build("--out", tmp_path / "game")
    assert done.returncode == 1
    assert f"export templates are missing: there is no {expected}" in done.stderr

    monkeypatch.setenv("GODOT", str((tmp_path / "godot").rename(tmp_path / "editor")))
    assert script(expected, "") == install_template().program


@pytest.mark.parametrize("version", ["4.6.3", "4.7"])
def test_the_makers_template_is_kept_only_if_it_matches(tmp_path, monkeypatch, served, version):
    published, address = served
    monkeypatch.setenv("TOWERFORGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("GODOT", str(script(godot_prefix() / "godot", "echo 4.6.3.stable.official.abc")))
    archive = published / f"Godot_v{release.VERSION}_export_templates.tpz"
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(f"templates/{release.TEMPLATE}", f"#!/bin/sh\necho {version}.stable.official.abc\n")
    (published / "SHA512-SUMS.txt").write_text(
        f"{hashlib.sha512(archive.read_bytes()).hexdigest()}  {archive.name}"
    )
    monkeypatch.setattr(release, "ADDRESS", address)
    if version == "4.6.3":
        assert version in install_template().program.read_text()
    else:
        with pytest.raises(SetupError, match=r"template is of 4\.7\.stable"):
            install_template()
        assert not (godot_prefix() / release.TEMPLATE).exists()
