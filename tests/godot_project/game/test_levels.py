from python_agent import load_settings, playtest
from python_agent.levels.reading import confirmed_playtests, read_levels
from python_agent.paths import GODOT_PROJECT


def test_the_shipped_levels_are_real_games_that_get_harder(godot):
    programs, inspections = read_levels(godot, sorted((GODOT_PROJECT / "levels").glob("*.level")))
    reports = confirmed_playtests(godot, programs, [0] * len(programs))

    assert all(report["winnable"] and report["real_game"] for report in reports)
    assert not any(found["dead_lines"] for found in inspections)
    difficulties = [report["difficulty"] for report in reports]
    assert difficulties == sorted(difficulties)
    assert difficulties[0] < 0.25 and difficulties[-1] > 0.65
    assert {found["level"]["theme"] for found in inspections} == set(godot.facts["themes"])
    assert {len(found["level"]["roads"]) for found in inspections} == {1, 2, 3}


def test_keeps_levels_are_real_games_with_no_cheap_win():
    reports = playtest(
        sorted(GODOT_PROJECT.glob("levels/keep/*.level")),
        settings=load_settings(None, ["environment.rules=keep"]),
    )
    assert [(one["winnable"], one["real_game"], one["cheap_wins"], one["dead_lines"]) for one in reports] == [
        (True, True, [], [])
    ] * 2
