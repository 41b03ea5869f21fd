"""The bodies of requests for jobs."""

from typing import Annotated, Self

from fastapi import Header
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, model_validator

from python_agent.frontends.server.rule_sets import OWN
from python_agent.levels.reading import MAX_LEVEL_BYTES

Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9+_-]{0,39}$")]
Name = Annotated[str, Field(pattern=r"^[^\s,;\p{Cc}]{1,64}$")]
Program = Annotated[str, Field(max_length=MAX_LEVEL_BYTES)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
RulesName = Annotated[str, Field(max_length=80, description="One of `GET /rulesets`.")]
# A request that repeats an earlier one's key gets that one's answer, and changes nothing.
Key = Annotated[str | None, Header(alias="Idempotency-Key", max_length=100)]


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
    rules: RulesName = OWN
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
    """The keys of a campaign's file."""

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
    rules: RulesName = OWN


class Playtest(Body):
    programs: list[Program] = Field(min_length=1, max_length=1000)
    player: Word = Field(default="panel", description="`panel`, one of its players, or `defender`.")
    seed: Seed = 0
    rules: RulesName = OWN


class Study(Body):
    """Levels to explain: `programs`, or those of a `set`."""

    programs: list[Program] = Field(default=[], max_length=1000)
    set: str | None = Field(default=None, max_length=255)
    rules: RulesName | None = Field(default=None, description="Else the set's, or the server's.")
    seed: Seed = 0

    @model_validator(mode="after")
    def _has_levels(self) -> Self:
        if bool(self.programs) == (self.set is not None):
            raise ValueError("give programs, or else the name of a set")
        return self


class Balance(Study):
    against: RulesName | None = None


class Retuning(Study):
    difficulty: float | None = Field(
        default=None, ge=0, le=1, description="Else the one that a set's level has."
    )


class Change(Body):
    """To one level of a set."""

    seed: Seed = 0


class NewDifficulty(Change):
    difficulty: float = Field(ge=0, le=1)
