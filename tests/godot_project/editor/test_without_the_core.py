"""A studio's project that has the two script addons, its own rules, and no extension.

Its plugin is enabled, and disabled again, while the editor runs.
"""

import json

import pytest
from projects import copy_addons
from samples import towerforge
from sittings import add_driver
from windows import run_in_window

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient

pytestmark = pytest.mark.slow

LEVEL = "size 9x7\nroad 0 1\ngo east 8\nslot 3 2\nslot 5 2\ngold 100\nlives 20\nwave 6 grunt\nwave 12 wolf\n"


def test_panel_1_plays_under_the_projects_rules_and_the_dock_says_why(tmp_path):
    project = tmp_path / "game"
    project.mkdir()
    copy_addons(project, "towerforge", "towerforge_editor")
    add_driver(project)
    settings = project / "project.godot"
    settings.write_text(settings.read_text().replace('"res://addons/towerforge_editor/plugin.cfg", ', ""))
    assert towerforge("rules", "export", "keep", cwd=project).returncode == 0
    (project / "short.level").write_text(LEVEL)
    request = json.dumps({"level": "res://short.level", "scenes": ["open_by_path", "disable_while_busy"]})

    seen = run_in_window(project, tmp_path / "home", ["--editor", "--headless"], TOWERFORGE_REQUEST=request)

    with GodotClient(Settings(environment=Environment(rules="keep", panel=1))) as godot:
        shown, report = seen["open_by_path"], godot.playtest([LEVEL], [0])[0]
    assert (shown["rules"], shown["hash"]) == ("Rules: keep, from towerforge.rules.json", report["rules"])
    assert shown["verdict"].startswith(f"Difficulty {report['difficulty']:.2f}")
    assert "Not a real game" in shown["verdict"] and shown["verdict"].endswith("Panel 1 played.")
    lost = [wave["lives_lost"] for wave in shown["waves"]]
    assert sum(lost) > 0 and lost == pytest.approx([20 * share for share in report["per_wave"]])
    assert "the core is not built" in shown["findings"][0]
    assert seen["disable_while_busy"] == 1
