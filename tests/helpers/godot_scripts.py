"""Running a test's own GDScript in a real Godot."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from python_agent.engine.install.godot import find_godot


def run_script(project: Path, script: Path | str, request: Any = None) -> Any:
    """Give the script `request` as a JSON file; return the JSON of its last line. It may print no error."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "request.json")
        file.write_text(json.dumps(request))
        command = [find_godot(), "--headless", "--path", project, "--script", script, "--", file]
        environment = {**os.environ, "XDG_DATA_HOME": folder}
        done = subprocess.run(command, capture_output=True, text=True, timeout=100, env=environment)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout.splitlines()[-1], strict=False)
