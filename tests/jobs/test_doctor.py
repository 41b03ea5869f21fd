import json
import subprocess
import sys
from importlib import metadata

import pytest
from typer.testing import CliRunner

from python_agent.engine.install.game import ready_project
from python_agent.errors import SetupError
from python_agent.frontends.cli.app import app
from python_agent.jobs import doctor
from python_agent.jobs.doctor import renderer_name


def test_a_set_up_machine_passes():
    ready_project()
    result = CliRunner().invoke(app, ["doctor", "--json"])
    findings = json.loads(result.stdout)
    assert result.exit_code == 0, findings
    assert findings["godot"]["detail"].startswith("4.")
    assert findings["opengl"]["ok"]
    assert findings["extension"]["ok"]


@pytest.mark.usefixtures("bare_machine")
def test_missing_programs_fail_with_their_fixes():
    result = CliRunner().invoke(app, ["doctor"])
    table = " ".join(result.stdout.split())
    assert result.exit_code == 1
    assert "godot FAILED" in table
    assert "towerforge setup" in table
    assert "opengl FAILED Not tried. Fix godot and xvfb first." in table


def test_a_godot_that_draws_nothing_is_noticed(fake_program, monkeypatch):
    godot = fake_program("godot", "echo 4.6.stable; echo 'ERROR: no driver.'")
    monkeypatch.setenv("GODOT", str(godot))
    with pytest.raises(SetupError, match=r"cannot draw with OpenGL \(no driver\)"):
        renderer_name()


def test_two_onnxruntimes_are_noticed(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _name: "1.20")
    with pytest.raises(SetupError, match="pip uninstall"):
        doctor.check_onnxruntime()


def test_missing_and_old_packages_are_named(monkeypatch):
    needs = ["numpy>=99", "absent-package", "pytest", "optional-package; extra == 'dev'"]
    monkeypatch.setattr(metadata, "requires", lambda _name: needs)
    with pytest.raises(SetupError, match=r"pip install 'numpy>=99' absent-package$"):
        doctor.check_packages()


def test_a_torchvision_of_another_build_is_noticed(tmp_path, monkeypatch):
    (tmp_path / "torchvision.py").write_text("raise RuntimeError('operator does not exist')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torchvision", raising=False)
    with pytest.raises(SetupError, match=r"torchvision does not load \(operator"):
        doctor.check_torch()


def test_the_command_table_imports_nothing_heavy():
    code = "import sys, python_agent.frontends.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "onnxruntime", "gymnasium"} & set(loaded.split())
