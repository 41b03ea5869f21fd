import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import WINDING, straight

SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def inspect(godot, text):
    return godot.inspect([text])[0]


def test_a_program_builds_the_level_that_it_states(godot):
    found = inspect(godot, WINDING)
    level = found["level"]
    assert found["printed"] == WINDING
    assert found["dead_lines"] == []
    assert level["size"] == [10, 8]
    assert (level["roads"][0][0], level["roads"][0][-1], len(level["roads"][0])) == ([0, 1], [9, 6], 25)
    assert level["heights"][4] == [0, 0, 0, 1, 1, 1, 0, 0, 0, 0]
    assert level["heights"][3][4] == 0, "a hill leaves the road level"
    assert level["scenery"]["water"] == [[0, 5], [0, 6], [1, 6], [0, 7]]
    assert level["waves"][4][1] == {"enemy": "boss", "count": 2, "health": 100, "road": 0}


@pytest.mark.parametrize(
    "saved",
    [
        WINDING.replace("\n", "\r\n"),
        WINDING.replace("\n", "\r"),
        "\ufeff" + WINDING,
        WINDING.upper(),
        WINDING.replace(" ", "\t"),
        WINDING.replace(" ", "\u00a0 "),
        WINDING.replace("\n", "  # ça va, wave 3\n\n"),
        WINDING.replace("10x8", "10 x 8")
        .replace("slot 3 2", "slot 3, 2")
        .replace("strength 100", "strength 100%"),
        WINDING.rstrip(),
    ],
)
def test_a_program_as_people_type_it_is_the_same_program(godot, saved):
    assert inspect(godot, saved)["printed"] == WINDING


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("slot 3 2", "slots 3 2", "line 10: 'slots' is not a statement; did you mean 'slot'?"),
        ("slot 3 2", "slot 3", "line 10: write this as 'slot X Y'"),
        ("slot 3 2", "slot 3 2.5", "line 10: Y must be a whole number from 0 to 63, not '2.5'"),
        ("slot 3 2", "slot 3 1", "line 10: cell 3 1 already holds a road"),
        ("slot 3 2", "slot 3 8", "line 10: cell 3 8 is outside the map"),
        ("go east 7", "go east 12", "line 5: cell 10 1 is outside the map"),
        ("go east 7", "go right 7", "line 5: there is no direction 'right'; choose from north"),
        ("go east 7", "join", "line 5: 'join' follows an earlier road"),
        ("road 0 1", "", "line 5: 'go' continues a road"),
        ("theme meadow", "theme medow", "line 3: there is no theme 'medow'; did you mean 'meadow'?"),
        ("6 armoured", "6 armored", "line 27: there is no enemy 'armored'; did you mean 'armoured'?"),
        ("6 armoured", "armoured", "line 27: write this as 'wave COUNT ENEMY"),
        ("6 armoured", "6 armoured road 2", "line 27: there is no road 2"),
        ("6 armoured", "400 fast, 400 fast", "line 27: a wave has at most 500 enemies"),
        ("lives 20", "gold 20", "line 24: 'gold' is stated twice"),
        ("gold 150", "gold 99999999999999999999999", "line 23: GOLD must be a whole number"),
        ("size 10x8", "size 65x8", "line 2: WIDTH must be a whole number from 2 to 64"),
        ("size 10x8", "", "line 3: state the size first"),
        ("level 1", "level 2", "line 1: level format 2 is newer"),
    ],
)
def test_an_error_names_its_line_and_the_fix(godot, old, new, problem):
    assert inspect(godot, WINDING.replace(old, new, 1))["problem"].startswith(problem)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "the program is empty"),
        ("size 5x5", "no road"),
        ("size 5x5\nroad 0 0", "road 1 goes nowhere"),
        ("size 5x5\nroad 0 0\ngo east 2", "no slot"),
        (straight(""), "no wave"),
        (straight("wave 1 fast\n" * 201), "at most 200 waves"),
        (straight("wave 1 fast", "road 0 5\ngo east 1\n" * 4), "at most 4 roads"),
        (straight("wave 1 fast", "rocks 0 1 0\n" * 20000), "at most 20000 statements"),
        ("size 64x2\nroad 0 0\n" + "go east 63\ngo west 63\n" * 40, "at most 4096 cells"),
        ("#" * 2**21, "at most 1048576 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_an_unfinished_or_oversized_program_is_refused(godot, text, problem):
    assert problem in inspect(godot, text)["problem"]


def test_a_joining_road_follows_the_other_to_its_base(godot):
    first, second = inspect(godot, straight("wave 1 fast", "road 15 5\ngo north 5\njoin"))["level"]["roads"]
    assert second == [[15, y] for y in range(5, 0, -1)] + first[15:]


def test_lines_that_do_nothing_are_found(godot):
    extra = "slot 0 5\nresource 19 5\nrocks 5 0 0\nheight 4 4 0\nrocks 5 5 0"
    assert inspect(godot, straight("wave 1 fast", extra))["dead_lines"] == [7, 8, 9, 10]


def test_a_level_as_large_as_people_make_them_is_played(godot):
    coil = "go east 60\ngo south 4\ngo west 60\ngo south 4\n" * 3 + "go east 30\ngo north 20\ngo south 25\n"
    roads = (
        "".join(f"road {start} {start * 8 + 1}\n{coil}" for start in range(3)) + "road 63 0\ngo south 63\n"
    )
    slots = "".join(f"slot {x} {y}\n" for x in range(5, 29, 2) for y in range(3, 40, 4))
    program = f"size 64x64\n{roads}{slots}gold 600\n" + "wave 20 normal, 10 fast\n" * 6
    level = inspect(godot, program)["level"]
    assert (len(level["roads"]), len(level["slots"])) == (4, 120)
    assert len(level["roads"][0]) > len({tuple(cell) for cell in level["roads"][0]}) > 400
    assert godot.playtest([program], [0], 5)[0]["games"] == 5


numbers = st.integers(0, 9).map(str)
groups = st.tuples(
    st.sampled_from(["1", "7", "500"]),
    st.sampled_from(["normal", "FAST", "boss"]),
    st.sampled_from(["", "health 100", "health 35%", "road 1", "road 1 health 250"]),
).map(" ".join)
lines = st.one_of(
    st.tuples(
        st.sampled_from(["hill", "water", "trees", "rocks", "height"]),
        numbers,
        numbers,
        st.sampled_from("0123"),
    ),
    st.tuples(st.sampled_from(["slot", "resource"]), numbers, st.sampled_from("2345")),
    st.tuples(st.just("go"), st.sampled_from(["west", "south"]), st.sampled_from("12")),
    st.tuples(st.just("wave"), st.lists(groups, min_size=1, max_size=3).map(", ".join)),
).map(" ".join)


@SEEDED
@given(st.lists(lines, max_size=8))
def test_what_parses_prints_back_to_the_same_level(godot, extra):
    found = inspect(godot, straight("wave 1 fast", "\n".join(extra)))
    if "problem" in found:
        assert found["problem"].startswith("line ")
    else:
        again = inspect(godot, found["printed"])
        assert all(again[part] == found[part] for part in ("level", "statements", "printed"))


@SEEDED
@given(
    st.integers(0, len(WINDING)),
    st.integers(0, 12),
    st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8),
)
def test_damaged_text_gives_a_level_or_a_problem_and_never_a_crash(godot, at, removed, inserted):
    restarts = godot.restarts
    found = inspect(godot, WINDING[:at] + inserted + WINDING[at + removed :])
    assert ("problem" in found) != ("level" in found)
    assert godot.restarts == restarts
