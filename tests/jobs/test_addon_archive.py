import configparser
import json
import struct
import zipfile

import pytest
from godot_scripts import run_script
from samples import towerforge

from python_agent.engine.install.project import imported_project
from python_agent.jobs.addon_archive import universal
from python_agent.paths import ROOT

MACHINES = {"linux.x86_64": 0x3E, "linux.arm64": 0xB7, "windows.x86_64": 0x8664, "windows.arm64": 0xAA64}
MACH_PROCESSORS = [0x1000007, 0x100000C]


def slices_of(library):
    magic, count = struct.unpack_from(">II", library)
    assert magic == 0xCAFEBABE
    entries = [struct.unpack_from(">5I", library, 8 + 20 * at) for at in range(count)]
    assert all(start % (1 << bits) == 0 for *_, start, _, bits in entries)
    return {processor: library[start : start + size] for processor, _, start, size, _ in entries}


def machine_of(library):
    place = 18 if library.startswith(b"\x7fELF") else struct.unpack_from("<I", library, 0x3C)[0] + 4
    return struct.unpack_from("<H", library, place)[0]


def test_a_universal_library_holds_each_slice_whole():
    thin = {one: struct.pack("<III", 0xFEEDFACF, one, 0) + b"x" * 20001 for one in MACH_PROCESSORS}
    assert slices_of(universal(list(thin.values()))) == thin


def test_bad_options_write_nothing(tmp_path):
    (tmp_path / "old.zip").write_text("mine")
    cases = {"ends in .zip": ["addon"], "exists": ["old.zip"], "choose from": ["new.zip", "--systems=ios"]}
    for complaint, words in cases.items():
        done = towerforge("build-addon", "--out", *words, cwd=tmp_path)
        assert (done.returncode, complaint in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
@pytest.mark.timeout(1500)
def test_the_zip_has_every_platforms_libraries_and_makes_a_level_in_an_empty_project(tmp_path):
    done = towerforge("build-addon", "--out", tmp_path / "addon.zip")
    assert done.returncode == 0, done.stderr
    zipfile.ZipFile(tmp_path / "addon.zip").extractall(tmp_path / "unpacked")
    [project] = (tmp_path / "unpacked").iterdir()
    assert [path.name for path in project.iterdir()] == ["addons"]

    descriptions = list(project.glob("addons/*/bin/*.gdextension"))
    assert len(descriptions) == 2
    for path in descriptions:
        (parser := configparser.ConfigParser()).read(path)
        assert list(parser["libraries"]) == [*MACHINES, "macos"]
        for tags, library in parser["libraries"].items():
            beside = json.loads(parser["dependencies"].get(tags, "{}"))
            assert len(beside) == (path.stem == "onnx")
            own, *others = ((path.parent / name).read_bytes() for name in (json.loads(library), *beside))
            assert json.loads(parser["configuration"]["entry_symbol"]).encode() in own
            for content in (own, *others):
                assert (
                    list(slices_of(content)) == MACH_PROCESSORS
                    if tags == "macos"
                    else machine_of(content) == MACHINES[tags]
                )

    (project / "project.godot").write_text("config_version=5\n")
    script = ROOT / "tests/godot_project/addon/call_addon.gd"
    [made] = run_script(imported_project(project), script, [{"method": "generate", "argument": {"waves": 5}}])
    assert (made["on_brief"], made["playtest"]["panel"]) == (True, 2)
