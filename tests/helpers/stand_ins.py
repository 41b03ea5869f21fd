from pathlib import Path

import pytest


@pytest.fixture
def fake_program(tmp_path):
    """A function that writes a shell script into `tmp_path/bin` and returns its path."""

    def write(name: str, body: str) -> Path:
        program = tmp_path / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{body}\n")
        program.chmod(0o755)
        return program

    return write


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """An empty cache, and nothing on PATH but what `fake_program` writes."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TOWERFORGE_CACHE", str(tmp_path / "the cache"))
    monkeypatch.delenv("GODOT", raising=False)
