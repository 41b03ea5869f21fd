"""Programs written against the release still run: its examples, and the code in its manual."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import textwrap

import outputs
import pytest
from godot_scripts import run_script

from python_agent.jobs.bench.stock import stock_packages
from python_agent.jobs.standalone import build_game

TINY = [option.removeprefix("--set=") for option in outputs.TINY]
# What each block of the manual takes for granted, and what shows that it did its work.
SNIPPETS = """extends SceneTree


func _initialize() -> void:
	var node: Node = load("res://addon_page.gd").new()
	root.add_child(node)
	var made: Dictionary = await node.forge.generate_async({{"seed": 1}})
	var game := TfGame.new(TfBoard.new(made["level"], TfRules.new()))
	defend(TfRules.new(), game)
	print(JSON.stringify({{"moves": game.replay.size(), "rules": own_rules(), "y": run_model()}}))
	quit()


func defend(rules: TfRules, game: TfGame) -> void:
{defender}

func own_rules() -> String:
{rules}	return report["rules"]


func run_model() -> Array:
{onnx}	return Array(outputs["y"]["data"])
"""


@pytest.fixture(scope="module")
def manual(recorded):
    return recorded("manual.json")


def indented(code):
    return textwrap.indent(code.replace("    ", "\t"), "\t")


def test_the_manuals_gdscript_runs_in_a_project_with_the_addon(files, manual, their_project, tmp_path):
    from onnx import parser

    project = shutil.copytree(their_project, tmp_path / "project")
    graph = '<ir_version: 9, opset_import: ["": 18]> g (float[2, 2] x) => (float[2, 2] y) { y = Neg(x) }'
    (project / "model.onnx").write_bytes(parser.parse_model(graph).SerializeToString())
    shutil.copy("rules.json", project / "my_rules.json")
    shutil.copy("level/valley.level", project / "first.level")
    (project / "addon_page.gd").write_text(manual["addon.md gdscript 1"])
    blocks = {
        "rules": "addon.md gdscript 2",
        "defender": "defender.md gdscript 1",
        "onnx": "onnx.md gdscript 1",
    }
    (project / "main.gd").write_text(
        SNIPPETS.format(**{key: indented(manual[at]) for key, at in blocks.items()})
    )

    rules = next(
        row["report"]["rules"] for row in map(json.loads, (files / "games.jsonl").open()) if row["rules"]
    )
    assert run_script(project, "res://main.gd") == {"moves": 1, "rules": rules, "y": [-1, -2, -3, -4]}


def test_the_manuals_sculpted_mesh_builds(manual, tmp_path):
    from python_agent.engine.install.project import imported_project

    (tmp_path / "mesh.gd").write_text(f"extends TfNature\n\n\n{manual['art.md gdscript 1']}")
    (tmp_path / "main.gd").write_text(
        "extends SceneTree\n\n\nfunc _initialize() -> void:\n"
        f'\tvar script: Script = load("{tmp_path}/mesh.gd")\n'
        "\tprint(JSON.stringify(script.can_instantiate()))\n\tquit()\n"
    )
    assert run_script(imported_project(), tmp_path / "main.gd")


def test_the_manuals_environments_and_scorer_run(manual, capsys):
    import numpy as np

    names = {}
    exec(manual["defender.md python 1"], names)
    assert names["info"] == {"legal": True}
    with pytest.MonkeyPatch.context() as patch:
        # The manual leaves the network to `auto`, which would try a download.
        patch.setattr("reward_gpu.weights.alexnet_available", lambda: False)
        exec(manual["designer.md python 1"], {})
        frames = np.zeros((1, 32, 32, 3), np.uint8)
        exec(
            manual["scoring.md python 1"], names := {"frames": frames, "targets": frames, "target_names": "a"}
        )
    assert "level 1\nsize 12x8" in capsys.readouterr().out
    assert names["scores"].ssim.tolist() == pytest.approx([1])


@pytest.mark.parametrize(
    "name",
    ["add_a_tower", "measure_skins", "python_api", "scripted_rater", "skin_objects", "street", "terms"],
)
def test_an_example_finds_all_that_it_imports(files, monkeypatch, name):
    monkeypatch.syspath_prepend(files / "docs/examples")
    assert any(map(callable, runpy.run_path(f"docs/examples/{name}.py").values()))


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["street.py", "out", "training.max_episodes=256"], "mean return"),
        (["python_api.py", "out", *TINY], "SSIM of the two"),
        (
            ["add_a_tower.py", "out", *outputs.TINY, "--set=defender.validation_levels=4"],
            "defender/report.html",
        ),
        (["skin_objects.py", "out"], "cauldron.glb"),
        (["measure_skins.py", "out", "urn"], '"mesh_in_godot"'),
        (["scripted_rater.py", "out"], "prefers the new level"),
        (["harbour/make_models.py"], ""),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_an_example_runs_to_its_end(files, words, printed):
    command = [sys.executable, f"docs/examples/{words[0]}", *words[1:]]
    shorter = {"MAX_EPISODES": "256"} if words[0] == "scripted_rater.py" else {}
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | shorter)
    assert (done.returncode, printed in done.stdout + done.stderr) == (0, True), done.stderr


@pytest.mark.slow
def test_the_stable_baselines_example_runs_to_its_end(files, port):
    example = ["docs/examples/stable_baselines.py", build_game(files / "game"), "--steps=512", "--games=1"]
    printed = subprocess.check_output(
        [sys.executable, *example, f"--port={port}"], env=os.environ | {"PYTHONPATH": str(stock_packages())}
    )
    assert set(json.loads(printed.splitlines()[-1])) == {"random", "ppo"}
