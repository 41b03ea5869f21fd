"""A bounded queue of `towerforge` commands. Each job is a folder, so a restart loses none."""

import logging
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

from fastapi import HTTPException
from filelock import FileLock, Timeout
from pydantic import BaseModel

from python_agent.config.loading import VARIABLES
from python_agent.engine.bridge.children import ask_to_stop, start_child, stop_child
from python_agent.errors import InputError, NotFound
from python_agent.files import write_atomically

Kind = Literal["train", "generate", "campaign", "playtest", "explain", "balance", "retune"]
State = Literal["queued", "running", "done", "failed", "stopped"]

UNFINISHED = ("queued", "running")
# A run takes hours, so short jobs have a lane of their own.
LANES = (("train",), tuple(kind for kind in get_args(Kind) if kind != "train"))
SECONDS_TO_SAVE = 60
RESULT, LOG = "result.txt", "log.txt"
OWN_FILES = ("job.json", RESULT, LOG)
MOST_WARNINGS = 20
# These kept their brief only as arguments.
BRIEF_OF_OLD_JOBS = ("count", "difficulty", "size", "roads", "road_length", "theme", "seed")

log = logging.getLogger(__name__)


class Job(BaseModel):
    format: Literal[1] = 1
    id: str
    kind: Kind
    state: State = "queued"
    created: float
    # More than 1 if the server ended while it ran.
    starts: int = 0
    run: str | None = None
    error: str = ""
    warnings: list[str] = []
    # It has been told to stop, and is saving.
    stopping: bool = False
    # What was asked for, without uploads, and under which rules.
    brief: dict[str, Any] = {}
    rules: str = "server"
    # The set in which it replaces a level.
    changes: str | None = None
    key: str | None = None
    # Those of the command, which runs in the job's folder.
    arguments: list[str]


class Jobs:
    def __init__(self, folder: Path, bound: int) -> None:
        self.folder, self._bound = folder, bound
        self._lock, self._changed = FileLock(folder / ".lock", timeout=0), threading.Condition()
        self._jobs: dict[str, Job] = {}
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._is_closing = False
        self._workers = [threading.Thread(target=self._work, args=[kinds]) for kinds in LANES]

    def __enter__(self) -> Self:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"{self.folder}: another server is using it; choose another --workspace"
            ) from None
        except OSError as error:
            raise InputError(f"{self.folder}: {error.strerror}; choose another --workspace") from None
        for job in sorted(map(_read, self.folder.glob("*/job.json")), key=lambda job: job.created):
            job.state = "queued" if job.state == "running" else job.state
            self._jobs[job.id] = job
        for worker in self._workers:
            worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._is_closing, running = True, list(self._processes.values())
            self._changed.notify_all()
        for process in running:
            ask_to_stop(process)
            stop_child(process, SECONDS_TO_SAVE)
        for worker in self._workers:
            worker.join()
        self._lock.release()

    def all(self) -> list[Job]:
        with self._changed:
            return list(self._jobs.values())

    def get(self, name: str) -> Job:
        if name not in self._jobs:
            raise NotFound(f"there is no job {name}")
        return self._jobs[name]

    def submit(
        self,
        kind: Kind,
        arguments: Sequence[str],
        files: dict[str, bytes],
        run: str | None = None,
        **fields: Any,
    ) -> Job:
        with self._changed:
            if earlier := self.with_key(fields.get("key")):
                return earlier
            self._check_room(run)
            name = f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
            job = Job(id=name, kind=kind, created=time.time(), run=run, arguments=list(arguments), **fields)
            for file, content in files.items():
                write_atomically(self.folder / name / file, content, durable=True)
            self._save(job)
            self._jobs[name] = job
            self._changed.notify_all()
        return job

    def with_key(self, key: str | None) -> Job | None:
        return next((job for job in self.all() if key and job.key == key), None)

    def resume(self, name: str) -> Job:
        with self._changed:
            job = self.get(name)
            if job.state == "done" or not job.arguments:
                raise HTTPException(409, f"the job {name} is done" if job.arguments else job.error)
            if job.state not in UNFINISHED:
                self._check_room(job.run)
                job.state, job.error = "queued", ""
                self._save(job)
                self._changed.notify_all()
        return job

    def _check_room(self, run: str | None) -> None:
        unfinished = [job for job in self._jobs.values() if job.state in UNFINISHED]
        if len(unfinished) >= self._bound:
            raise HTTPException(429, f"{self._bound} jobs are waiting already", {"Retry-After": "10"})
        if run is not None and any(job.run == run for job in unfinished):
            raise HTTPException(409, f"the run {run} is queued or running already")

    def stop(self, name: str) -> Job:
        """A running job ends a little later: a trainer saves first."""
        with self._changed:
            job = self.get(name)
            if job.state == "queued":
                job.state = "stopped"
                self._save(job)
            elif job.state == "running" and not job.stopping:
                self._save(job.model_copy(update={"state": "stopped"}))
                job.stopping = True
                ask_to_stop(self._processes[name])
        return job

    def _work(self, kinds: Sequence[str]) -> None:
        def waiting() -> Job | None:
            return next(
                (job for job in self._jobs.values() if job.state == "queued" and job.kind in kinds), None
            )

        with self._changed:
            while not self._is_closing:
                if (job := waiting()) is None:
                    self._changed.wait()
                    continue
                try:
                    self._run(job)
                except OSError as error:
                    job.state, job.error = "failed", str(error)
                    log.error("%s: %s", job.id, error)

    def _run(self, job: Job) -> None:
        folder = self.folder / job.id
        if job.changes and not job.starts:
            shutil.copy(
                self.folder / job.changes / "levels" / f"{job.brief['level']}.level", folder / "before.level"
            )
        job.state, job.starts = "running", job.starts + 1
        self._save(job)
        with (folder / LOG).open("wb") as said, (folder / RESULT).open("wb") as result:
            command = [sys.executable, "-P", "-m", "python_agent", job.kind, *job.arguments]
            # A job's settings file is complete, so the server's variables must not lie over it.
            environment = dict.fromkeys(VARIABLES, "") | {"PYTHONIOENCODING": "utf-8"}
            process = start_child(command, said, environment, output=result, folder=folder)
        self._processes[job.id] = process
        status = self._without_the_lock(process.wait)
        del self._processes[job.id]
        warned, _, words = ("\n" + (folder / LOG).read_text("utf-8", "replace")).rpartition("\nerror: ")
        if status == 0 or job.stopping or self._is_closing:
            job.state = "done" if status == 0 else "stopped" if job.stopping else "queued"
        else:
            job.state = "failed"
            job.error = words.strip()[-2000:] if status > 0 else f"it was ended by signal {-status}"
        lines = (words if status == 0 else warned).splitlines() if job.kind != "train" else []
        job.warnings = [line for line in lines if line and not line.startswith(("set-up: ", "Open "))][
            :MOST_WARNINGS
        ]
        job.stopping = False
        self._save(job)

    def _without_the_lock(self, wait: Callable[[], int]) -> int:
        self._changed.release()
        try:
            return wait()
        finally:
            self._changed.acquire()

    def _save(self, job: Job) -> None:
        write_atomically(self.folder / job.id / "job.json", job.model_dump_json(), durable=True)


def _read(path: Path) -> Job:
    try:
        job = Job.model_validate_json(path.read_bytes())
    except ValueError:
        error = "its job.json is damaged, or a newer Towerforge wrote it"
        return Job(id=path.parent.name, kind="generate", state="failed", created=0, error=error, arguments=[])
    if job.kind == "generate" and not job.brief:
        options = dict(word[2:].replace("-", "_", 1).partition("=")[::2] for word in job.arguments)
        job.brief = {name: options[name] for name in BRIEF_OF_OLD_JOBS if name in options}
    return job
