"""Routes that queue, list and stop jobs."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response

from python_agent.frontends.server.downloads import stored_file
from python_agent.frontends.server.jobs import RESULT, Job
from python_agent.frontends.server.orders import (
    Balance,
    CampaignOrder,
    Change,
    Generation,
    Key,
    NewDifficulty,
    Playtest,
    Retuning,
    Study,
)
from python_agent.frontends.server.submitting import Submitter
from python_agent.frontends.server.wording import without_options
from python_agent.frontends.server.workspace import Workspace


def job_routes(workspace: Workspace) -> APIRouter:
    routes, jobs, submit = APIRouter(prefix="/jobs", tags=["jobs"]), workspace.jobs, Submitter(workspace)

    def page_of(job: Job) -> Path:
        return jobs.folder / job.id / "levels" / f"{job.kind}.html"

    @routes.post("/generate", status_code=202)
    def generate(asked: Generation, key: Key = None) -> dict[str, Any]:
        """Queue an order. Its levels appear in the set that is named after the job."""
        return shown(submit.generation(asked, key))

    @routes.post("/campaign", status_code=202)
    def campaign(asked: CampaignOrder, key: Key = None) -> dict[str, Any]:
        """Queue a campaign. Each level appears, as it is made, in the set that is named after the job."""
        return shown(submit.campaign(asked, key))

    @routes.post("/playtest", status_code=202)
    def playtest(asked: Playtest, key: Key = None) -> dict[str, Any]:
        """Its result is that of `towerforge playtest --json`."""
        return shown(submit.playtest(asked, key))

    @routes.post("/explain", status_code=202)
    def explain(asked: Study, key: Key = None) -> dict[str, Any]:
        """Its result is that of `towerforge explain --json`."""
        return shown(submit.study("explain", asked, key))

    @routes.post("/balance", status_code=202)
    def balance(asked: Balance, key: Key = None) -> dict[str, Any]:
        """Its result is that of `towerforge balance --json`. Levels that move do not make it fail."""
        return shown(submit.study("balance", asked, key))

    @routes.post("/retune", status_code=202)
    def retune(asked: Retuning, key: Key = None) -> dict[str, Any]:
        """The retuned levels are a new set, named after the job."""
        return shown(submit.study("retune", asked, key))

    @routes.get("")
    def list_jobs() -> list[dict[str, Any]]:
        """The newest first."""
        return [shown(job) | {"has_page": page_of(job).is_file()} for job in reversed(jobs.all())]

    @routes.get("/{name}")
    def get_job(name: str) -> dict[str, Any]:
        """The job, with its `result` once it has one."""
        found = shown(jobs.get(name)) | {"result": None}
        with suppress(OSError, ValueError):
            found["result"] = json.loads((jobs.folder / name / RESULT).read_bytes())
        return found

    @routes.post("/{name}/stop")
    def stop_job(name: str) -> dict[str, Any]:
        return shown(jobs.stop(name))

    @routes.post("/{name}/resume", status_code=202)
    def resume_job(name: str) -> dict[str, Any]:
        """Queue a stopped or failed job again. A campaign keeps the levels that it has."""
        return shown(jobs.resume(name))

    @routes.get("/{name}/page", response_class=Response)
    def get_page(name: str) -> Response:
        """The page of pictures that an `explain`, `balance` or `retune` job has left."""
        return stored_file(page_of(jobs.get(name)))

    return routes


def change_routes(workspace: Workspace) -> APIRouter:
    routes, submit = APIRouter(prefix="/sets/{name}/levels/{level}", tags=["jobs"]), Submitter(workspace)

    @routes.post("/redo", status_code=202)
    def redo_level(name: str, level: str, asked: Change, key: Key = None) -> dict[str, Any]:
        """Queue a job that puts a new level in this one's place."""
        return shown(submit.redo(name, level, asked, key))

    @routes.post("/retune", status_code=202)
    def retune_level(name: str, level: str, asked: NewDifficulty, key: Key = None) -> dict[str, Any]:
        """Queue a job that brings this level to a difficulty, in its place."""
        return shown(submit.retuning_of_one(name, level, asked, key))

    return routes


def shown(job: Job) -> dict[str, Any]:
    said = {"error": without_options(job.error), "warnings": list(map(without_options, job.warnings))}
    return job.model_dump(exclude={"arguments", "key"}) | said
