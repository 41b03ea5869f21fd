"""The `validate_glb` fixture: the Khronos validator's report on a file."""

import json
from collections.abc import Callable
from pathlib import Path

import pytest

from python_agent.engine.install.gltf_validator import install_gltf_validator
from python_agent.engine.install.programs import run_program

_VALIDATE = """
const [validator, path] = process.argv.slice(1);
require(validator)
    .validateBytes(new Uint8Array(require("fs").readFileSync(path)), {format: "glb", maxIssues: 0})
    .then(report => console.log(JSON.stringify(report)));
"""


@pytest.fixture(scope="session")
def validate_glb() -> Callable[[Path], dict]:
    """A function from a path to the report, whose `["issues"]` has `numErrors` and `messages`."""
    validator = install_gltf_validator()

    def validate(path: Path) -> dict:
        return json.loads(run_program(["node", "--eval", _VALIDATE, validator, path], seconds=120))

    return validate
