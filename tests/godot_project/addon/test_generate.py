from pathlib import Path

import numpy as np
import onnx
from godot_scripts import run_script
from PIL import Image, ImageDraw

from python_agent.levels.brief import resized
from python_agent.paths import EXPORTS
from python_agent.pictures import read_picture

HERE = Path(__file__).parent
BRIEF = {"size": [10, 10], "difficulty": 0.4, "road_length": 28, "theme": "snow", "seed": 1, "tries": 40}


def sketch(path: Path) -> str:
    picture = Image.new("RGBA", (600, 500))
    ImageDraw.Draw(picture).line([(0, 80), (450, 80), (450, 400), (0, 400)], "brown", 45)
    picture.save(path)
    return str(path)


def test_a_generated_level_meets_its_brief(call, godot):
    (made,) = call(("generate", BRIEF))

    assert (made["problem"], made["note"], made["on_brief"]) == ("", "", True)
    level = godot.inspect([made["program"]])[0]["level"]
    played = godot.playtest([made["program"]], [made["playtest"]["seed"]])[0]
    assert made["level"] == level
    assert (level["size"], level["theme"]) == ([10, 10], "snow")
    assert abs(len(level["roads"][0]) - 28) <= 2
    assert abs(played["difficulty"] - 0.4) <= 0.05 + 1e-9
    assert played["real_game"]
    assert godot.replay([made["program"]], [made["playtest"]["replay"]])[0]["won"]


def test_a_seed_repeats_a_level_and_frames_go_on_meanwhile(call, tmp_path):
    once = BRIEF | {"tries": 1}
    briefs = [once | {"seed": 2}, once | {"picture": sketch(tmp_path / "road.png")}, once | {"seed": None}]
    first, again, *others = call(
        ("generate", once), ("generate_async", once), *(("generate", b) for b in briefs)
    )

    assert first["program"] == again["program"]
    assert first["frames"] == 0 < again["frames"]
    assert len({made["program"] for made in (first, *others)}) == 4
    assert call(("generate", once | {"seed": others[-1]["seed"]}))[0]["program"] == others[-1]["program"]


def test_a_brief_that_cannot_be_met_gets_the_nearest_level_and_a_note(call):
    (made,) = call(("generate", {"size": [7, 9], "road_length": 63, "tries": 2, "seed": 0}))
    assert (made["problem"], made["on_brief"], made["tries"]) == ("", False, 2)
    assert made["level"]["size"] == [7, 9]
    assert f"its road has {len(made['level']['roads'][0])} cells, not 63" in made["note"]


def test_a_bad_brief_names_its_fault(call):
    faults = {
        "did you mean 'difficulty'": {"dificulty": 0.3},
        "number from 0 to 1, not 3": {"difficulty": 3},
        'not "hard"': {"difficulty": "hard"},
        "each from": {"size": [10, 65]},
        "[width, height]": {"size": "10x10"},
        "from 8 to 100": {"road_length": 101},
        "from 1 to 4, not 1.5": {"roads": 1.5},
        "one of meadow, desert, snow": {"theme": "lava"},
        "tries": {"tries": 0},
        "seed": {"seed": [1]},
        "an Image": {"picture": "road"},
        "from 5 to 50": {"waves": 51},
        "rising, peaks, boss": {"pacing": "steep"},
        "did you mean 'frost'": {"towers": ["frozt"]},
        "a list of TfLevel": {"unlike": [1]},
    }
    for complaint, made in zip(
        faults, call(*(("generate", brief) for brief in faults.values())), strict=True
    ):
        assert complaint in made["problem"]
        assert (made["level"], made["on_brief"]) == (None, False)


def test_a_policy_that_cannot_serve_says_why(call, tmp_path):
    shipped = (EXPORTS / "designer.onnx").read_bytes()
    labels = {item.key: item.value for item in onnx.load_from_string(shipped).metadata_props}

    def tiny(metadata: dict[str, str]) -> bytes:
        graph = '<ir_version: 9, opset_import: ["": 18]> g (float x) => (float y) { y = Neg(x) }'
        model = onnx.parser.parse_model(graph)
        onnx.helper.set_model_props(model, metadata)
        return model.SerializeToString()

    poisoned = onnx.load_from_string(shipped)
    bias = next(item for item in poisoned.graph.initializer if item.name == "network.word_head.bias")
    bias.raw_data = np.full(bias.dims, np.nan, np.float32).tobytes()
    files = {
        "is missing": None,
        "is damaged, or is not an ONNX model": shipped[: len(shipped) // 2],
        "not a Towerforge policy": tiny({}),
        "has format 2": tiny(labels | {"format": "2"}),
        "is a defender, and a designer is needed": tiny(labels | {"agent": "defender"}),
        "inputs of version 99": tiny(labels | {"inputs_version": "99"}),
        "does not take a designer's inputs": tiny(labels),
        "outputs are not numbers": poisoned.SerializeToString(),
    }
    calls = []
    for index, content in enumerate(files.values()):
        if content:
            (tmp_path / f"{index}.onnx").write_bytes(content)
        calls.append(("generate", {}, {"policy": str(tmp_path / f"{index}.onnx")}))
    for complaint, made in zip(files, call(*calls), strict=True):
        assert complaint in made["problem"]


def test_jobs_survive_each_other_a_freed_caller_and_quitting(their_project):
    assert run_script(their_project, HERE / "busy_game.gd") == {"undisturbed": True}


def test_white_ink_on_a_clear_page_is_read_on_black(their_project, tmp_path):
    picture = Image.new("RGBA", (600, 400))
    ImageDraw.Draw(picture).line([(0, 200), (600, 200)], "white", 50)
    picture.save(path := tmp_path / "white.png")
    found = run_script(their_project, HERE / "designer_parts.gd", str(path))
    pixels = np.frombuffer(bytes.fromhex(found["pixels"]), np.uint8).reshape(32, 48, 3)
    assert pixels[:8].max() < 10 < 245 < pixels[15:17].min()


def test_pictures_are_read_and_actions_drawn_as_in_training(their_project, tmp_path):
    path = sketch(tmp_path / "road.png")
    parts = run_script(their_project, HERE / "designer_parts.gd", path)

    pixels = np.frombuffer(bytes.fromhex(parts["pixels"]), np.uint8).reshape(32, 48, 3)
    assert np.abs(pixels.astype(int) - resized(read_picture(path), 48, 32)).mean() < 3
    assert np.allclose(parts["drawn"], [2500, 0, 7500, 0], atol=150)
    assert parts["drawn"][1] == parts["drawn"][3] == 0


def test_the_addon_and_the_command_line_make_the_same_level(call, godot):
    brief = {"size": [12, 9], "difficulty": 0.55, "theme": "snow", "roads": 2, "waves": 7, "seed": 4}
    (made,) = call(("generate", brief))
    [served] = godot.design({"policy": str(EXPORTS / "designer.onnx")}, [brief])
    assert (made["program"], made["playtest"]["pressure"]) == (
        served["program"],
        served["playtest"]["pressure"],
    )


def test_a_designer_of_version_1_still_writes_and_says_which_verdict_applies(call):
    policy = {"policy": str(EXPORTS / "designer_classic.onnx")}
    made, refused = call(("generate", BRIEF, policy), ("generate", {"waves": 6}, policy))
    assert (made["on_brief"], made["verdict"], made["playtest"]["panel"]) == (True, 1, 1)
    assert "old verdict" in made["playtest"]["notes"][0]
    assert "takes no waves" in refused["problem"]


def test_a_game_can_ask_for_a_campaign(call):
    made, refused = call(
        ("campaign_async", {"levels": 2, "waves": 5, "size": "9x9", "roads": 1}), ("campaign", {"levels": 0})
    )
    assert [(one["on_brief"], one["brief"]["difficulty"]) for one in made["levels"]] == [
        (True, 0.1),
        (True, 0.7),
    ]
    assert "from 1 to 200" in refused["problem"]
