"""`towerforge score`."""

import json

import pytest
from PIL import Image
from samples import towerforge


@pytest.fixture
def run(tmp_path, sketches, monkeypatch):
    monkeypatch.chdir(tmp_path)
    picture = Image.fromarray(sketches(1, 40, 60, grain=0)[0])
    picture.save("target.png")
    picture.resize((180, 120), Image.Resampling.NEAREST).save("larger.png")
    picture.resize((2, 1)).save("tiny.png")

    def run(*arguments):
        done = towerforge("score", *map(str, arguments))
        return done.returncode, done.stdout, done.stderr

    return run


def test_the_picture_is_scored_at_the_targets_size(run):
    code, out, _ = run("larger.png", "target.png", "--json", "--network", "resnet18")
    result = json.loads(out)
    assert (code, result["perceptual"], result["size"]) == (0, "resnet18", [60, 40])
    assert result["ssim"] > 0.9 and result["perceptual_distance"] < 0.05


def test_a_weights_file_selects_lpips_even_for_a_tiny_target(run, alexnet_file):
    code, out, _ = run("tiny.png", "tiny.png", "--weights", alexnet_file)
    assert code == 0
    assert "1.0000" in out and "lpips-alex" in out


def test_a_vast_target_is_reduced_with_a_note(run, monkeypatch):
    monkeypatch.setattr("python_agent.jobs.scoring.MAX_SCORED_PIXELS", 90 * 60)
    _, out, err = run("target.png", "larger.png", "--json", "--network", "resnet18")
    assert json.loads(out)["size"] == [90, 60]
    assert "scoring at 90x60" in err


@pytest.mark.parametrize("arguments", ["gone.png target.png", "tiny.png target.png --weights gone.pth"])
def test_a_missing_file_exits_2(run, arguments):
    code, out, err = run(*arguments.split(), "--json")
    assert (code, out) == (2, "")
    assert err.startswith("error: gone.")
