import pytest

from python_agent.engine.install.programs import run_program
from python_agent.engine.install.project import fingerprint, imported_project
from python_agent.errors import SetupError

TOWER = "class_name Tower\nextends RefCounted\nvar cost := 1\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "tower.gd").write_text(TOWER)
    return tmp_path


def test_one_import_registers_class_names_and_outlasts_an_edit(project, capsys):
    # The class must be known even if its body was broken at import: mending a body imports nothing.
    (project / "tower.gd").write_text(TOWER + "func broken(:\n")
    imported_project(project)
    (project / "tower.gd").write_text(TOWER)
    imported_project(project)

    assert capsys.readouterr().err.count("importing") == 1
    assert '&"Tower"' in (project / ".godot/global_script_class_cache.cfg").read_text()


@pytest.mark.parametrize(
    ("name", "text", "matters"),
    [
        ("tower.gd", TOWER.replace("Tower", "Turret"), True),
        ("tower.gd", TOWER.replace("RefCounted", "Node"), True),
        ("enemy.gd", "", True),
        ("onnx.gdextension", "", True),
        ("tower.gd", TOWER.replace("1", "2"), False),
        ("tower.gd.uid", "uid://a", False),
        ("rules.json", "{}", False),
    ],
)
def test_only_what_an_import_reads_changes_the_fingerprint(project, name, text, matters):
    before = fingerprint(project)
    (project / name).write_text(text)
    assert (fingerprint(project) != before) == matters


@pytest.mark.usefixtures("bare_machine")
def test_a_failed_import_is_tried_again(project, fake_program):
    fake_program("godot", '[ "$1" = --version ] && echo 4.6.stable && exit; echo "disk full" >&2; exit 1')
    for _ in range(2):
        with pytest.raises(SetupError, match="disk full"):
            imported_project(project)


def test_a_hung_program_meets_its_deadline():
    with pytest.raises(SetupError, match="did not finish"):
        run_program(["sleep", "600"], seconds=0.05)
