import re
import shutil
import site
import subprocess
import sys
import venv
import zipfile

import pytest
from samples import TINY_RUN, as_options

from python_agent.paths import ROOT, cache_folder


@pytest.mark.slow
def test_the_wheel_trains_generates_and_plays_away_from_the_checkout_and_writes_nothing_into_itself(
    tmp_path, monkeypatch
):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {
        "python_agent",
        "reward_gpu",
        "towerforge",
    }
    assert not [name for name in names if "/.godot/" in name or name.endswith(".so")]

    venv.create(tmp_path / "venv")
    subprocess.run([*pip, "--python", tmp_path / "venv", "install", "--no-deps", wheel], check=True)
    [packages] = (tmp_path / "venv").glob("lib/*/site-packages")
    # The dependencies are borrowed. A folder named in this way does not bring its editable installs along.
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    (tmp_path / "cache").mkdir()
    for download in cache_folder().glob("[go]*/"):
        (tmp_path / "cache" / download.name).symlink_to(download)
    monkeypatch.setenv("TOWERFORGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    installed = {path: path.stat().st_mtime_ns for path in packages.rglob("*")}

    for arguments in (
        ["generate", "--out", "levels"],
        [
            "playtest",
            "levels/level_001.level",
            "--player",
            packages / "python_agent/bundled/exports/defender.onnx",
        ],
        ["config", "check", "testing"],
        ["train", "testing", "--run", "run", *as_options(TINY_RUN)],
    ):
        done = subprocess.run(
            [tmp_path / "venv/bin/towerforge", *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    assert all((tmp_path / name).is_file() for name in ("levels/level_001.glb", "run/designer.onnx"))
    assert (packages / "python_agent/learning/runs/templates/designer.html").is_file()
    assert len(list(tmp_path.glob("cache/projects/*/.godot"))) == 1
    assert {path: path.stat().st_mtime_ns for path in packages.rglob("*")} == installed


def test_help_loads_no_heavy_library():
    script = "import sys, python_agent.frontends.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded
    assert not {"torch", "numpy", "onnxruntime", "fastapi", "pydantic"} & set(loaded)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_light_set_up_makes_levels_in_a_small_venv_and_says_what_training_needs(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    subprocess.run([tmp_path / "run_headless.sh", "--setup", "--light"], check=True)

    def run(*words):
        return subprocess.run(
            [tmp_path / ".venv/bin/towerforge", *words], cwd=tmp_path, capture_output=True, text=True
        )

    for words in (
        ["generate", "--out=made", "--count=3"],
        ["generate", "--out=like", "--like=docs/examples/sketch.png", "--pack=docs/examples/harbour"],
        ["import", "docs/examples/canyon.tmx", "--out=canyon.level", "--difficulty=0.5"],
        ["playtest", "canyon.level", "--player=exports/defender.onnx"],
        ["export", "canyon.level", "--to=glb,json,png,tmx,tscn", "--out=canyon"],
        ["doctor"],
    ):
        done = run(*words)
        assert done.returncode == 0, done.stdout + done.stderr
    assert [path.read_bytes()[:4] for path in tmp_path.glob("made/*.glb")] == [b"glTF"] * 3
    refused = run("train", "testing")
    assert (refused.returncode, "./run_headless.sh --setup" in refused.stderr) == (1, True)
    assert not {"torch", "nvidia"} & {path.name for path in tmp_path.glob(".venv/lib/*/site-packages/*")}
    assert int(subprocess.check_output(["du", "-sm", tmp_path / ".venv"]).split()[0]) < 600


@pytest.mark.slow
def test_the_light_wheel_has_the_same_files_and_no_torch(tmp_path):
    build = [sys.executable, "-m", "pip", "--quiet", "wheel", "--no-deps", "--no-build-isolation"]
    subprocess.run([*build, "-w", tmp_path, ROOT / "light"], check=True)
    [wheel] = map(zipfile.ZipFile, tmp_path.glob("towerforge_light-*.whl"))
    [needs] = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("/METADATA"))
    assert {"towerforge/py.typed", "python_agent/bundled/exports/designer.onnx"} <= set(wheel.namelist())
    assert "Requires-Dist: onnxruntime>" in needs and not re.search(
        "Requires-Dist: (torch|.*gpu|nvidia)", needs
    )
