"""Every GDScript file compiles in the engine. gdlint alone passes undefined names and wrong types."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.project import imported_project
from python_agent.paths import GODOT_PROJECT

LOADER = "tests/load_scripts.gd"


def script_problems(project: Path) -> list[str]:
    command = [find_godot(), "--headless", "--path", project, "--script", f"res://{LOADER}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    problems = [line for line in done.stdout.splitlines() if line.startswith("broken ")]
    if "ERROR" in done.stderr:
        problems.append(done.stderr)
    closing_line = f"checked {len(list(project.rglob('*.gd')))} scripts"
    if closing_line not in done.stdout.splitlines():
        problems.append(f"no line `{closing_line}` in: {done.stdout}")
    if done.returncode != 0:
        problems.append(f"exit code {done.returncode}")
    return problems


def test_every_script_compiles():
    problems = script_problems(imported_project())
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return no_such_name", '"no_such_name" not declared'),
        ('return "text"', "Cannot return"),
        ("var untyped = 1\n\treturn untyped", "has no static type"),
    ],
)
def test_a_broken_script_is_caught(tmp_path, body, complaint):
    (tmp_path / "tests").mkdir()
    shutil.copy(GODOT_PROJECT / LOADER, tmp_path / LOADER)
    (tmp_path / "project.godot").write_text("[debug]\ngdscript/warnings/untyped_declaration=2\n")
    (tmp_path / "unused.gd").write_text(f"extends Node\nfunc answer() -> int:\n\t{body}\n")

    problems = "\n".join(script_problems(tmp_path))

    assert "broken res://unused.gd" in problems
    assert complaint in problems


@pytest.mark.parametrize(
    ("addon", "needs"), [("towerforge", []), ("towerforge_editor", ["addons/towerforge/"])]
)
def test_an_addon_names_no_class_or_file_that_a_studio_lacks(addon, needs):
    copied = (f"addons/{addon}/", *needs)
    scripts = {
        path.relative_to(GODOT_PROJECT).as_posix(): path.read_text() for path in GODOT_PROJECT.rglob("*.gd")
    }
    inside = "".join(text for path, text in scripts.items() if path.startswith(copied[0]))
    outside = "".join(text for path, text in scripts.items() if not path.startswith(copied))
    lacked = set(re.findall(r"^class_name (\w+)", outside, re.MULTILINE))
    assert lacked and not lacked & set(re.findall(r"\w+", inside))
    assert [path for path in re.findall(r"res://(\w+/[\w/.]*)", inside) if not path.startswith(copied)] == []
