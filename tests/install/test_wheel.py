import site
import subprocess
import sys
import venv
import zipfile

from python_agent.paths import ROOT, cache_folder


def test_the_wheel_generates_and_plays_away_from_the_checkout_and_writes_nothing_into_itself(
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
    ):
        done = subprocess.run(
            [tmp_path / "venv/bin/towerforge", *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    assert (tmp_path / "levels/level_001.glb").is_file()
    assert (packages / "python_agent/runs/templates/designer.html").is_file()
    assert len(list(tmp_path.glob("cache/projects/*/.godot"))) == 1
    assert {path: path.stat().st_mtime_ns for path in packages.rglob("*")} == installed


def test_help_loads_no_heavy_library():
    script = "import sys, python_agent.frontends.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded
    assert not {"torch", "numpy", "onnxruntime", "fastapi", "pydantic"} & set(loaded)
