import random
from pathlib import Path

import pytest
from godot_scripts import run_script
from onnx import TensorProto, helper, parser

SCRIPT = Path(__file__).with_name("call_model.gd")


def model(graph: str, **metadata: str) -> bytes:
    parsed = parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> test {graph}')
    helper.set_model_props(parsed, metadata)
    return parsed.SerializeToString()


SUM = model("(float[N, 2] x, float[2] y) => (float[N, 2] sum) { sum = Add(x, y) }", maker="Zoë", empty="")
GOOD = '{"x": PackedFloat32Array(1, 2, 3, 4), "y": PackedFloat32Array(10, 20)}'
GRID = model("(float[N, M] x) => (float[M, N] y) { y = Transpose(x) }")
PICK = model("(float[3] x, int64 i) => (float y) { y = Gather(x, i) }")
NOT = model("(bool[N] x) => (bool[N] y) { y = Not(x) }")


@pytest.fixture
def call(onnx_project):
    def run(*cases: tuple[bytes, str]) -> list[dict]:
        request = [{"model": content.hex(), "inputs": inputs} for content, inputs in cases]
        answers = run_script(onnx_project, SCRIPT, request)
        assert all(answer["same_on_a_thread"] for answer in answers)
        return answers

    return run


def grid(shape: str, data: str = "1, 2, 3, 4, 5, 6") -> tuple[bytes, str]:
    return GRID, f'{{"x": {{"shape": {shape}, "data": PackedFloat32Array({data})}}}}'


def test_a_model_runs_and_describes_itself(call):
    (answer,) = call((SUM, GOOD))
    assert answer["outputs"] == {"sum": {"shape": [2, 2], "data": [11, 22, 13, 24]}}
    assert answer["error"] == ""
    assert answer["metadata"] == {"maker": "Zoë", "empty": ""}
    assert answer["ports"] == [
        {"x": {"type": "float32", "shape": [-1, 2]}, "y": {"type": "float32", "shape": [2]}},
        {"sum": {"type": "float32", "shape": [-1, 2]}},
    ]


def test_the_runtime_is_opened_only_at_first_use(call):
    assert call((SUM, GOOD))[0]["lazy"]


def test_every_element_type_goes_in_and_comes_out(call):
    kinds = [
        ("double", "Float64", 0.1),
        ("int32", "Int32", -7),
        ("int64", "Int64", 2**40),
        ("uint8", "Byte", 99),
    ]
    cases = [
        (
            model(f"({kind}[2] x) => ({kind}[2] y) {{ y = Add(x, x) }}"),
            f'{{"x": Packed{packed}Array(1, {value})}}',
        )
        for kind, packed, value in kinds
    ]
    answers = call(*cases, (NOT, '{"x": PackedByteArray(0, 1)}'))
    expected = [[2, 2 * value] for *_, value in kinds] + [[1, 0]]
    assert [answer["outputs"]["y"]["data"] for answer in answers] == expected


def test_shapes_may_be_given_empty_or_scalar(call):
    scalar = (PICK, '{"x": PackedFloat32Array(5, 6, 7), &"i": PackedInt64Array(2), "unused": 1}')
    answers = call(grid("[2, 3]"), grid("PackedInt32Array(3, 2)"), grid("[0.0, 4.0]", ""), scalar)
    assert [answer["outputs"]["y"] for answer in answers] == [
        {"shape": [3, 2], "data": [1, 4, 2, 5, 3, 6]},
        {"shape": [2, 3], "data": [1, 3, 5, 2, 4, 6]},
        {"shape": [4, 0], "data": []},
        {"shape": [], "data": [7]},
    ]


def test_bad_inputs_are_refused_in_words(call):
    refusals = [
        ((SUM, '{"x": PackedFloat32Array(1, 2)}'), "the input 'y' is missing"),
        ((SUM, '{"x": [1.0, 2.0]}'), "must be a PackedFloat32Array"),
        ((SUM, '{"x": {"shape": [1, 2]}}'), "must be a PackedFloat32Array"),
        ((SUM, '{"x": PackedFloat32Array(1, 2, 3)}'), "has 3 values"),
        ((GRID, '{"x": PackedFloat32Array(1)}'), "several open dimensions"),
        (grid("[2, 4]"), "has 6 values"),
        (grid(str([2**30] * 16), ""), "has 0 values"),
        (grid("[6]"), "Invalid rank"),
        *[
            (grid(shape), "the shape of 'x'")
            for shape in ("[-2, -3]", "[1.5, 4]", '"23"', "null", str([1] * 17))
        ],
        ((NOT, '{"x": PackedByteArray(2)}'), "0 or 1"),
        ((PICK, '{"x": PackedFloat32Array(5, 6, 7), "i": PackedInt64Array(3)}'), "out of"),
    ]
    *answers, afterwards = call(*(case for case, _ in refusals), (SUM, GOOD))
    for answer, (_, complaint) in zip(answers, refusals, strict=True):
        assert answer["outputs"] == {}
        assert complaint in answer["error"]
    assert afterwards["error"] == ""


def test_a_file_that_is_no_usable_model_unloads_the_one_before(call):
    texts = model("(string[1] x) => (string[1] y) { y = Identity(x) }")
    lists = model(f"(float[1] x) => (seq(float[1]) y) {{ y = SequenceEmpty<dtype = {TensorProto.FLOAT}>() }}")
    files = [
        (b"", "empty"),
        (SUM[:30], "parsing"),
        (texts, "'x' is not a tensor of"),
        (lists, "'y' is not a"),
    ]
    _, *answers = call((SUM, GOOD), *((content, GOOD) for content, _ in files))
    for answer, (_, complaint) in zip(answers, files, strict=True):
        assert complaint in answer["load_error"]
        assert (answer["loaded"], answer["error"]) == (False, "no model is loaded")
        assert (answer["ports"], answer["metadata"]) == ([{}, {}], {})


def test_no_damaged_byte_brings_godot_down(call):
    dice = random.Random(0)
    damaged = [SUM[:at] + bytes([dice.randrange(128)]) + SUM[at + 1 :] for at in range(SUM.index(b"maker"))]
    answers = call(*((content, GOOD) for content in damaged))
    assert all(bool(answer["outputs"]) != bool(answer["error"]) for answer in answers)
    assert sum(not answer["loaded"] for answer in answers) > len(answers) / 2
