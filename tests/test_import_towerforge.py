"""The public package, and the paths that earlier releases gave to the same things."""

import importlib
import subprocess
import sys

import pytest

import python_agent
import towerforge
from python_agent.former_names import MOVED
from python_agent.paths import ROOT


def test_both_packages_offer_the_same_objects():
    assert {"generate", "playtest", "train", "Order", "DesignerEnv"} <= set(towerforge.__all__)
    assert all(getattr(towerforge, name) is getattr(python_agent, name) for name in python_agent.__all__)


@pytest.mark.slow
def test_a_type_checker_sees_the_signatures(tmp_path):
    (tmp_path / "use.py").write_text(
        "import towerforge\n\ntowerforge.generate('out', towerforge.Order(count='3'))\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "use.py"], cwd=ROOT, capture_output=True, text=True
    )
    assert 'Argument "count" to "Order" has incompatible type "str"' in done.stdout


@pytest.mark.parametrize("former", MOVED)
def test_a_former_module_imports_with_its_former_class_names(former):
    module = importlib.import_module(f"python_agent.{former}")
    for old, new in (pair.split("=") for pair in MOVED[former].split()[1:]):
        assert getattr(module, old) is getattr(module, new)
    assert module.__name__.startswith("python_agent")


def test_a_former_path_gives_the_same_class_and_a_wrong_one_is_not_found():
    from python_agent.bridge.studio import Studio

    from python_agent.engine.bridge.client import GodotClient

    assert Studio is GodotClient
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("python_agent.bridge.nothing")
