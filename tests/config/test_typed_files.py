import pytest
from samples import WINDING, towerforge


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("rules.toml", "\n", "the file is empty"),
        ("rules.json", "", "the file is empty"),
        ("rules.json", '{"format": "1"}', 'without quotes, as "format": 1'),
        ("rules.json", '{\n"format": 1 // mine\n}', "line 2: not JSON (JSON has no comments"),
        ("rules.json", '{\n"format": 2 // mine\n}', "line 2: not JSON (JSON has no comments"),
        ("rules.toml", "format = 2 // mine", "a comment starts with #"),
        ("pack.json", " ", "the file is empty"),
        ("pack.json", '{"format": "1", "theme": "mine"}', 'without quotes, as "format": 1'),
        ("pack.json", '// mine\n{"format": 1}', "line 1: not JSON (JSON has no comments"),
    ],
)
def test_a_slip_in_a_typed_file_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    (tmp_path / "a.level").write_text(WINDING)
    option = ("--pack", tmp_path) if name == "pack.json" else ("--rules", tmp_path / name)
    done = towerforge("playtest", tmp_path / "a.level", *option)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
