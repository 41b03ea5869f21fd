"""Routes for generation, campaign and playtest jobs."""

import json
from contextlib import suppress
from typing import Annotated, Any

import yaml
from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from python_agent.config.keys import choice_advice
from python_agent.config.writing import settings_toml
from python_agent.errors import InputError
from python_agent.frontends.server.jobs import RESULT, Job
from python_agent.frontends.server.workspace import Workspace
from python_agent.jobs.campaigns.description import plan, read_description
from python_agent.jobs.generation.order import Order
from python_agent.levels.reading import MAX_LEVEL_BYTES

Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9+_-]{0,39}$")]
Name = Annotated[str, Field(pattern=r"^[^\s,;\p{Cc}]{1,64}$")]
Program = Annotated[str, Field(max_length=MAX_LEVEL_BYTES)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Generation(Body):
    """The options of `towerforge generate`."""

    count: int = Field(default=1, le=10_000)
    difficulty: float | tuple[float, float] = Field(default=0.4, description="A pair asks for a campaign.")
    size: tuple[int, int] | None = None
    road_length: int | None = None
    roads: int | None = None
    theme: Word | None = None
    resources: float | None = None
    like: Base64Bytes | None = Field(default=None, description="A picture file's content, in base64.")
    source: Program | None = Field(default=None, description="The program of a level to keep parts of.")
    keep: list[Word] = Field(default=[], max_length=16)
    seed: Seed = 0
    tries: int = Field(default=8, le=100)
    policy: str = Field(default="shipped", description="`shipped`, or the name of a finished run.")
    waves: int | None = None
    pacing: Word | Annotated[list[float], Field(max_length=50)] | None = None
    enemies: list[Name] = Field(default=[], max_length=64)
    towers: list[Name] = Field(default=[], max_length=64)
    games: int | None = Field(default=None, ge=1, le=10**6)


class OwnLevel(Body):
    """The options of `towerforge generate` that one level of a campaign may have."""

    difficulty: float | None = None
    size: Word | None = None
    roads: int | None = None
    road_length: int | None = None
    theme: Word | None = None
    resources: float | None = None
    waves: int | None = None
    pacing: Word | Annotated[list[float], Field(max_length=50)] | None = None
    enemies: list[Name] | None = Field(default=None, max_length=64)
    towers: list[Name] | None = Field(default=None, max_length=64)
    seed: Seed | None = None


class CampaignOrder(Body):
    """The keys of a campaign's file, under the server's rules."""

    levels: int | None = None
    difficulty: float | tuple[float, float] | None = None
    waves: int | tuple[int, int] | None = None
    size: Word | tuple[Word, Word] | None = None
    roads: int | tuple[int, int] | None = None
    themes: list[Word] | None = Field(default=None, max_length=200)
    unlock: dict[Name, int] = Field(default={}, max_length=128)
    level: dict[int, OwnLevel] = Field(default={}, max_length=200)
    seed: Seed = 0
    policy: str = Field(default="shipped", description="`shipped`, or the name of a finished run.")


class Playtest(Body):
    programs: list[Program] = Field(min_length=1, max_length=1000)
    player: Word = Field(default="panel", description="`panel`, one of its players, or `defender`.")
    seed: Seed = 0


def job_routes(workspace: Workspace) -> APIRouter:
    routes, jobs = APIRouter(prefix="/jobs", tags=["jobs"]), workspace.jobs
    config, settings = "--config=settings.toml", {"settings.toml": settings_toml(workspace.settings).encode()}

    @routes.post("/generate", status_code=202)
    def generate(asked: Generation) -> dict[str, Any]:
        """Queue an order. Its levels appear in the set that is named after the job."""
        files = {"like": asked.like, "from": asked.source and asked.source.encode(errors="replace")}
        options = asked.model_dump(exclude={"like", "source", "policy"}, exclude_none=True)
        Order(
            **{name: value for name, value in options.items() if name != "games"}, source=asked.source or None
        )
        options |= {name: f"{name}.upload" for name, content in files.items() if content}
        options |= {"policy": workspace.policy(asked.policy, "designer"), "out": "levels", "to": "level"}
        marks = {"difficulty": ":", "size": "x", "keep": ",", "pacing": ",", "enemies": ",", "towers": ","}
        arguments = [
            f"--{name.replace('_', '-')}="
            + (marks[name].join(map(str, value)) if isinstance(value, tuple | list) else str(value))
            for name, value in options.items()
        ]
        uploads = {f"{name}.upload": content for name, content in files.items() if content}
        return shown(jobs.submit("generate", [*arguments, config, "--force", "--json"], uploads | settings))

    @routes.post("/campaign", status_code=202)
    def campaign(asked: CampaignOrder) -> dict[str, Any]:
        """Queue a campaign. Each level appears, as it is made, in the set that is named after the job."""
        keys = asked.model_dump(mode="json", exclude={"policy"}, exclude_none=True)
        plan(workspace.godot, read_description(keys), None, None)
        policy = workspace.policy(asked.policy, "designer")
        arguments = ["campaign.yaml", "--out=levels", "--to=level", f"--policy={policy}", config, "--json"]
        return shown(
            jobs.submit("campaign", arguments, {"campaign.yaml": yaml.safe_dump(keys).encode()} | settings)
        )

    @routes.post("/playtest", status_code=202)
    def playtest(asked: Playtest) -> dict[str, Any]:
        """Queue a playtest. Its result is that of `towerforge playtest --json`."""
        players = ["panel", *workspace.godot.facts["players"], "defender"]
        if asked.player not in players:
            raise InputError(f"player {asked.player}: {choice_advice(asked.player, players)}")
        player = workspace.policy("shipped", "defender") if asked.player == "defender" else asked.player
        files = {f"{at}.level": text.encode(errors="replace") for at, text in enumerate(asked.programs)}
        arguments = [*files, f"--player={player}", f"--seed={asked.seed}", config, "--json"]
        return shown(jobs.submit("playtest", arguments, files | settings))

    @routes.get("")
    def list_jobs() -> list[dict[str, Any]]:
        """The newest first."""
        return [shown(job) for job in reversed(jobs.all())]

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

    return routes


def shown(job: Job) -> dict[str, Any]:
    return job.model_dump(exclude={"arguments"})
