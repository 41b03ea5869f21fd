"""A live run, and the processes that belong to it. Nothing else is ever signalled."""

import ctypes
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from python_agent.files import read_json_lines
from python_agent.learning.runs.status import FAILURES, LOCK, TRAINER, identity_of

DEADLINE = 240
PIDFD_GETFD = 438


def wait_for(what, condition, pause=0.02):
    deadline = time.monotonic() + DEADLINE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {DEADLINE} s for {what}")
        time.sleep(pause)
    return found


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def open_files(process):
    found = {}
    for link in Path(f"/proc/{process}/fd").glob("*"):
        with suppress(OSError):
            found[int(link.name)] = str(link.readlink())
    return found


def tcp_sockets(process):
    """Copies of the process's connected TCP sockets. Like a debugger, this needs leave to trace it."""
    libc, handle = ctypes.CDLL(None, use_errno=True), os.pidfd_open(process)
    try:
        for number, name in open_files(process).items():
            if name.startswith("socket:"):
                if (copy := libc.syscall(PIDFD_GETFD, handle, number, 0)) < 0:
                    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
                with socket.socket(fileno=copy) as connection, suppress(OSError):
                    if connection.family == socket.AF_INET and connection.getpeername():
                        yield connection
    finally:
        os.close(handle)


class Victim:
    def __init__(self, run, log):
        self.run, self._log = run.resolve(), log
        self.started = None
        self._directory = Path(f"/proc/{self.trainer}/cwd").resolve() if self.trainer else None

    @property
    def trainer(self):
        """The process that holds this run's lock, if any."""
        with suppress(OSError, ValueError):
            process = int((self.run / TRAINER).read_text())
            return process if str(self.run / LOCK) in open_files(process).values() else None
        return None

    def children(self, naming=""):
        found = []
        for task in Path(f"/proc/{self.trainer}/task").glob("*"):
            with suppress(OSError):
                for child in map(int, (task / "children").read_text().split()):
                    found += [child] * (
                        is_alive(child) and naming in Path(f"/proc/{child}/cmdline").read_text()
                    )
        return found

    def start(self, *arguments):
        agent = ["--agent", identity_of(self.run)["agent"]] if not arguments else []
        command = [sys.executable, "-m", "python_agent", "train", *arguments, *agent, "--run", str(self.run)]
        return subprocess.Popen(command, cwd=self._directory, stderr=self._log, start_new_session=True)

    def rows(self):
        return read_json_lines(self.run / "metrics.jsonl")

    def failures(self):
        return [row["kind"] for row in read_json_lines(self.run / FAILURES)]

    def await_progress(self):
        """Wait for a line of metrics that was not there before."""
        known = self.rows()

        def has_moved():
            if self.started is not None and self.started.poll() is not None and not self.is_finished:
                raise AssertionError(f"the trainer ended with status {self.started.returncode}")
            return self.is_finished or any(row not in known for row in self.rows()[-1:])

        wait_for("progress", has_moved, 0.1)

    @property
    def is_finished(self):
        return (self.run / "summary.json").exists()
