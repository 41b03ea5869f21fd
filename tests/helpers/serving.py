"""A real `towerforge serve` or `towerforge rate`, on a port that the system chooses."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from samples import command


def until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@contextmanager
def serving(*arguments, port=0, **options):
    """Yields a client for the server, with the server as its `process`."""
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command(*arguments, "--port", port), stderr=log, **options) as process,
    ):
        said = Path(log.name).read_text
        try:
            until(lambda: "http://" in said() or process.poll() is not None)
            assert "http://" in said(), said()
            address = next(word for word in said().split() if word.startswith("http://"))
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.terminate()
        process.wait(90)
        assert "Traceback" not in said(), said()
