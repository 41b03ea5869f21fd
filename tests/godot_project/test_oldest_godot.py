"""Godot 4.4 is accepted but is not at hand, so scripts are searched for the likely ways of needing 4.5."""

import re

from python_agent.paths import GODOT_PROJECT

NEWER = re.compile(
    r"@abstract|func \w+\([^)]*\.\.\.|\b(FoldableContainer|EditorDock|Logger|DPITexture)\b"
    r"|FileAccess\.get_size"
    r"|\.(duplicate_deep|reserve|close_scene|uri_file_decode|replace_chars?|remove_chars?)\("
)


def newer_in(script):
    packed = set(re.findall(r"(\w+): Packed\w+Array\b", script))
    erased = [name for name in re.findall(r"(\w+)\.erase\(", script) if name in packed]
    return [found[0] for found in NEWER.finditer(script)] + erased


def test_no_shipped_script_uses_them():
    scripts = set(GODOT_PROJECT.rglob("*.gd")) - set(GODOT_PROJECT.glob("tests/*"))
    assert {path.name: found for path in scripts if (found := newer_in(path.read_text()))} == {}


def test_they_would_be_found():
    assert newer_in("var cells: PackedInt32Array\ncells.erase(1)\nplan.duplicate_deep()") == [
        ".duplicate_deep(",
        "cells",
    ]
    assert newer_in("var cells: Array[int]\ncells.erase(1)") == []
