"""Routes that list, describe and take in rules."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from python_agent.frontends.server.orders import Body
from python_agent.frontends.server.rule_sets import OWN, RuleSets


class Upload(Body):
    name: str | None = Field(default=None, max_length=80)
    files: dict[Annotated[str, Field(max_length=255)], Base64Bytes] = Field(
        min_length=1,
        max_length=3,
        description="By name, in base64: two CSV tables, a rules file, or all three.",
    )
    economy: dict[Annotated[str, Field(max_length=40)], float | tuple[float, float]] = Field(
        default={}, max_length=16, description="For tables that come without a rules file."
    )


def rule_routes(rule_sets: RuleSets) -> APIRouter:
    routes = APIRouter(tags=["rules"])

    @routes.get("/rules")
    def rules() -> dict[str, Any]:
        """The server's rules, as `towerforge rules show --json` gives them."""
        return rule_sets.godot(OWN).rules()["rules"]

    @routes.get("/rulesets")
    def list_rule_sets() -> list[str]:
        """What an order may give as its `rules`."""
        return list(rule_sets.files())

    @routes.get("/rulesets/{name}")
    def get_rule_set(name: str) -> dict[str, Any]:
        """Their `rules` in full, the names that an order may use, and `warnings`."""
        godot = rule_sets.godot(name)
        found, names = godot.rules(), {key: godot.facts[key] for key in ("themes", "towers", "enemies")}
        return {
            "name": name,
            "hash": godot.facts["rules"],
            **names,
            **{key: found[key] for key in ("rules", "warnings")},
        }

    @routes.post("/rulesets", status_code=201)
    def add_rule_set(upload: Upload) -> dict[str, Any]:
        return get_rule_set(rule_sets.add(upload.name, upload.files, upload.economy))

    return routes
