"""Every name, option, key and field that the release documented is still there, and means the same."""

import importlib.util
import json
import subprocess
import sys

import outputs
import pytest
import surface
from samples import towerforge

from python_agent.engine.install.game import ready_project


@pytest.fixture(scope="module")
def offered(recorded):
    return recorded("surface.json")


def broken(old, new, place=""):
    """The places at which `new` lacks or changes a part of `old`, or requires more than it did."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [f"{place}: {old} became {new}"]
    added = [name for name in new.keys() - old if new[name] == "required" or _is_required(new[name])]
    return [f"{place}/{name}: newly required" for name in added] + [
        found for name in old for found in broken(old[name], new.get(name, "missing"), f"{place}/{name}")
    ]


def _is_required(parameter):
    return isinstance(parameter, list) and parameter[-1:] == ["required"]


def test_a_loss_a_change_and_a_new_demand_are_noticed_and_an_addition_is_not():
    old = {"f": {"a": [0, "required"], "b": [1, "2"]}}
    assert not broken(old, {"f": old["f"] | {"c": [2, "None"]}, "g": {"x": [0, "required"]}})
    assert len(broken(old, {"f": {"b": [0, "2"], "c": [1, "required"]}})) == 3


@pytest.mark.parametrize("package", ["python_agent", "reward_gpu"])
def test_python_names_keep_their_arguments(offered, package):
    assert not broken(offered["python"][package], surface.as_json(surface.python_names(package)))


def test_commands_keep_their_options(offered):
    assert not broken(offered["commands"], surface.commands())


def test_settings_keep_their_keys_and_defaults(offered):
    assert not broken(offered["settings"], surface.settings_keys())


def test_gdscript_classes_keep_their_members(offered):
    assert not broken(
        offered["gdscript"], surface.gdscript_classes(ready_project(), list(offered["gdscript"]))
    )


def test_every_python_m_command_is_found(offered):
    assert len(offered["python -m"]) == 9
    assert all(map(importlib.util.find_spec, offered["python -m"]))


def test_a_python_m_command_gets_its_arguments(tmp_path):
    command = [sys.executable, "-m", "python_agent.packs.practice", tmp_path, "--packs=1", "--skins=1"]
    subprocess.run(command, check=True)
    assert json.loads((tmp_path / "1/pack.json").read_text())["skins"]["tower"] == ["tower_0.glb"]


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "name", [*outputs.QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in outputs.SLOW)]
)
def test_json_keeps_its_fields(offered, name):
    done = towerforge(*(outputs.QUICK | outputs.SLOW)[name], "--json")
    # Which flaws the tries have is chance.
    expected = {field for field in offered["fields"][name] if not field.startswith("flaws.")}
    assert expected <= surface.fields(json.loads(done.stdout)), done.stderr
