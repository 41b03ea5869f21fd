"""The settings for the trainer's ways out of a rut."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from python_agent.config.section import Section, Share, Weight

# `stuck` is from a stall or a collapse until `alerts.stall_rounds` rounds have passed without either.
When = Literal["never", "stuck", "always"]
Rate = Annotated[float, Field(gt=0, le=1)]
NAMES = ("memory", "mutations", "splices", "proposals", "failed_briefs", "exploration")


class Aids(Section):
    memory: When = Field(default="never", description="When to imitate the best levels so far.")
    mutations: When = Field(default="stuck", description="When to imitate them and add edited ones.")
    splices: When = Field(default="stuck", description="When to imitate them and add crosses of two.")
    proposals: When = Field(default="never", description="When to imitate them and add a language model's.")
    failed_briefs: When = Field(default="never", description="When to ask missed briefs again.")
    exploration: When = Field(default="never", description="When to follow `exploration_schedule`.")
    imitation_rates: tuple[Rate, Rate] = Field(
        default=(1e-4, 2e-3), description="The step size of that imitation: as a rule, and while stuck."
    )
    offspring_share: Share = Field(
        default=0.125, description="Mutations, and splices, for each level of a round."
    )
    failed_share: Share = Field(default=0.25, description="The most of a round that is missed briefs.")
    exploration_schedule: tuple[tuple[Share, Weight], ...] = Field(
        default=((0.0, 0.05), (1.0, 0.005)),
        min_length=1,
        description="`[progress, weight]` points of what is added to `ppo.entropy_weight`.",
    )
    outlier_spreads: Weight = Field(
        default=6.0, description="A return so many spreads from its round's median is saved; 0 saves none."
    )
    proposal_model: str | None = Field(
        default=None, min_length=1, description="A model at `proposal_address`, or else a transformers model."
    )
    proposal_address: str | None = Field(
        default=None,
        pattern="^https?://[^/]",
        description="An OpenAI-compatible API, such as `http://localhost:8000/v1`.",
    )
    proposal_count: int = Field(default=8, ge=1, le=64, description="Proposals asked for at a time.")
    proposal_rounds: int = Field(default=10, ge=1, description="PPO rounds from one asking to the next.")
    proposal_tokens: int = Field(default=600, ge=1, le=8192, description="The longest proposal, in tokens.")
    proposal_seconds: float = Field(default=120.0, gt=0, le=3600, description="The longest an asking takes.")

    @property
    def are_asked_for(self) -> bool:
        """Whether one is to act otherwise than by default. The defaults hold only for version 1."""
        return any(getattr(self, name) not in ("never", Aids.model_fields[name].default) for name in NAMES)

    def switched_off(self) -> Self:
        return self.model_copy(update=dict.fromkeys(NAMES, "never"))

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        if any(earlier[0] >= later[0] for earlier, later in pairwise(self.exploration_schedule)):
            raise ValueError("the progress values of exploration_schedule must rise")
        if self.proposals != "never" and self.proposal_model is None:
            raise ValueError("proposals needs a proposal_model")
        if set(self.proposal_address or "") & set("@?"):
            raise ValueError(
                "proposal_address is stored, so it takes no @ or ?; put a key in TOWERFORGE_API_KEY"
            )
        return self
