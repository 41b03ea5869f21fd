import os
import subprocess
from pathlib import Path

import pytest

from python_agent.engine.install.compilers import install_compiler
from python_agent.engine.install.compiling import FLAGS
from python_agent.engine.install.extension import core

SANITISERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@pytest.mark.parametrize("count", [40, pytest.param(200, marks=pytest.mark.slow)])
def test_every_request_runs_clean_under_the_sanitisers_and_builds_with_no_warning(godot, tmp_path, count):
    folder, program = core().addon / "src", tmp_path / "harness"
    sources = [Path(__file__).with_name("harness.c"), *set(folder.glob("*.c")) - {folder / "extension.c"}]
    options = [*FLAGS, "-O0", "-Werror", *SANITISERS, "-I", folder]
    subprocess.run([*install_compiler(), *options, *sources, "-lm", "-o", program], check=True)
    items = [{"rules": f"{'wild ' * (seed % 4 > 0)}{seed}", "seed": seed} for seed in range(count)]
    boards = "".join(one["words"] + "\n" for one in godot.simulators.results({"op": "core_words"}, items, 10))
    # Containers often forbid the tracing that the search for leaks needs.
    environment = {"ASAN_OPTIONS": "detect_leaks=0", **os.environ}
    done = subprocess.run([program], input=boards, capture_output=True, text=True, env=environment)
    assert (done.stderr, done.stdout) == ("", f"{count} boards\n")
