import json

from python_agent.paths import CLASSIC_DESIGNER, GODOT_PROJECT

RULES = GODOT_PROJECT / "addons/towerforge/rules/rules.json"
LEVEL = """level 1
size 10x7
road 0 3
  go east 9
slot 1 2
slot 3 2
slot 5 2
slot 2 4
slot 4 4
slot 6 4
gold 150
lives 20
wave 10 normal
wave 12 fast
wave 6 armoured
wave 8 flying
wave 14 normal
"""


def test_a_copied_addon_reports_what_training_measures(call, godot):
    results = call(("playtest", LEVEL), ("playtest", LEVEL, {"built": True}), ("playtest_async", LEVEL))
    expected = godot.playtest([LEVEL], [0])[0]
    for result in results:
        assert result["problem"] == ""
        assert round(result["difficulty"], 9) == round(expected["difficulty"], 9)
        assert result["replay"] == expected["replay"]


def test_the_panel_builds_the_towers_of_a_games_own_rules(call):
    rules = json.loads(RULES.read_text())
    tiers = [{"cost": 30, "damage": 500, "reload": 4, "reach": 40}]
    rules["towers"].append(rules["towers"][0] | {"name": "laser", "tiers": tiers})
    theirs = {"rules": json.dumps(rules)}

    usual, with_laser, designed, refused = call(
        ("playtest", LEVEL),
        ("playtest", LEVEL, theirs),
        ("generate", {"seed": 0}, theirs),
        ("generate", {}, theirs | {"policy": str(CLASSIC_DESIGNER)}),
    )

    assert with_laser["difficulty"] < usual["difficulty"] - 0.1
    assert "laser" in json.dumps(with_laser["replay"])
    assert with_laser["rules"] != usual["rules"]
    assert (
        f"trained for other rules ({usual['rules']}; these are {with_laser['rules']})" in refused["problem"]
    )
    assert designed["playtest"]["rules"] == with_laser["rules"]
    assert abs(designed["playtest"]["difficulty"] - 0.4) <= 0.05


def test_what_cannot_be_played_is_a_problem(call):
    renamed = {"rules": RULES.read_text().replace('"fast"', '"quick"'), "built": True}
    cases = {
        "line 3": ("playtest", "level 1\nsize 5x5\nraod 0 0"),
        "text or a TfLevel": ("playtest_async", 7),
        "the enemy 'fast'": ("playtest", LEVEL, renamed),
        "rules are not valid: line 1": ("playtest", LEVEL, {"rules": "{"}),
        "rules are not valid": ("generate", {}, {"rules": "{}"}),
    }
    for complaint, result in zip(cases, call(*cases.values()), strict=True):
        assert complaint in result["problem"]


def test_without_the_extension_levels_are_still_measured(call, project_without_extension):
    played, designed = call(("playtest", LEVEL), ("generate_async", {}), project=project_without_extension)
    assert played["games"] == 30
    assert "needs the ONNX extension" in designed["problem"]
