"""Checks what a request asks for, and queues the command that does it."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import yaml
from fastapi import HTTPException

from python_agent.config.keys import choice_advice
from python_agent.config.writing import settings_toml
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.frontends.server.jobs import OWN_FILES, UNFINISHED, Job, Kind
from python_agent.frontends.server.orders import (
    Balance,
    CampaignOrder,
    Change,
    Generation,
    NewDifficulty,
    Playtest,
    Retuning,
    Study,
)
from python_agent.frontends.server.rule_sets import OWN
from python_agent.frontends.server.workspace import Workspace
from python_agent.jobs.campaigns.description import plan, read_description
from python_agent.jobs.campaigns.folder import INDEX, RULES
from python_agent.jobs.generation.order import Order, briefs_for, check_briefs, wave_keys
from python_agent.jobs.ratings.level_set import level_files

CONFIG = "--config=settings.toml"
MARKS = {"difficulty": ":", "size": "x", "keep": ",", "pacing": ",", "enemies": ",", "towers": ","}
MOST_STUDIED = 1000


class Submitter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._jobs, self._rule_sets = workspace, workspace.jobs, workspace.rule_sets

    def generation(self, asked: Generation, key: str | None) -> Job:
        if asked.like == b"":
            raise InputError("like: the picture's file is empty")
        given = {"like": asked.like, "from": asked.source and asked.source.encode(errors="replace")}
        uploads = {f"{name}.upload": content for name, content in given.items() if content}
        brief = asked.model_dump(exclude={"like", "source", "rules"}, exclude_none=True)
        _check(self._rule_sets.godot(asked.rules), brief, uploads)
        options = brief | {name.removesuffix(".upload"): name for name in uploads}
        options |= {
            "policy": self._workspace.policy(asked.policy, "designer"),
            "out": "levels",
            "to": "level",
        }
        arguments = [
            f"--{name.replace('_', '-')}="
            + (MARKS[name].join(map(str, value)) if isinstance(value, tuple | list) else str(value))
            for name, value in options.items()
        ]
        brief |= {"like": True} if asked.like else {}
        return self._queued("generate", [*arguments, "--force"], uploads, asked.rules, key, brief)

    def campaign(self, asked: CampaignOrder, key: str | None) -> Job:
        keys = asked.model_dump(mode="json", exclude={"policy", "rules"}, exclude_none=True)
        godot = self._rule_sets.godot(asked.rules)
        levels, _ = plan(godot, read_description(keys), None, None)
        check_briefs(godot, [level.brief for level in levels if level.brief.road_length])
        policy = self._workspace.policy(asked.policy, "designer")
        arguments = ["campaign.yaml", "--out=levels", "--to=level", f"--policy={policy}"]
        files, brief = (
            {"campaign.yaml": yaml.safe_dump(keys).encode()},
            keys | {"levels": len(levels), "policy": asked.policy},
        )
        return self._queued("campaign", arguments, files, asked.rules, key, brief)

    def playtest(self, asked: Playtest, key: str | None) -> Job:
        players = ["panel", *self._rule_sets.godot(asked.rules).facts["players"], "defender"]
        if asked.player not in players:
            raise InputError(f"player {asked.player}: {choice_advice(asked.player, players)}")
        player = self._workspace.policy("shipped", "defender") if asked.player == "defender" else asked.player
        files = {f"{at}.level": text.encode(errors="replace") for at, text in enumerate(asked.programs)}
        arguments = [*files, f"--player={player}", f"--seed={asked.seed}"]
        return self._queued("playtest", arguments, files, asked.rules, key, {"seed": asked.seed})

    def study(self, kind: Literal["explain", "balance", "retune"], asked: Study, key: str | None) -> Job:
        """The job gets copies of the levels, so that it does not matter what becomes of their set."""
        files = {
            f"given/level_{at:03}.level": text.encode(errors="replace")
            for at, text in enumerate(asked.programs, 1)
        }
        rules, arguments = asked.rules or OWN, ["given", "--out=levels", f"--seed={asked.seed}"]
        if asked.set is not None:
            files = self._copies_of(asked.set)
            maker = self._workspace.job_of(asked.set)
            rules = asked.rules or (maker.rules if maker else OWN)
            if asked.rules is None and (own := self._workspace.rules_of(asked.set)):
                files[RULES] = own.read_bytes()
        if isinstance(asked, Balance) and asked.against is not None:
            files["against.json"] = self._rule_sets.text(asked.against)
            arguments += ["--against=against.json", "--tolerance=1"]
        if isinstance(asked, Retuning):
            if asked.difficulty is None and asked.programs:
                raise InputError("programs carry no difficulty, so give one")
            arguments += ["--force", *[f"--difficulty={asked.difficulty}"] * (asked.difficulty is not None)]
        brief = asked.model_dump(exclude={"programs", "rules"}, exclude_none=True)
        return self._queued(kind, arguments, files, rules, key, brief)

    def redo(self, name: str, level: str, asked: Change, key: str | None) -> Job:
        maker, path = self._maker_of(name), self._workspace.level_set(name).path_of(level)
        if maker.kind == "retune":
            raise InputError(
                "a retuned set has no brief to make a level from; redo it in the set that it came from"
            )
        number = int(path.stem.rpartition("_")[2])
        more = [f"--redo={number}"]
        if maker.kind == "generate":
            more = [
                f"--shard={number}/{maker.brief['count']}",
                f"--seed={(int(maker.brief['seed']) + 1 + asked.seed) % 2**31}",
            ]
        return self._change(maker, maker.kind, [*maker.arguments, *more], level, key)

    def retuning_of_one(self, name: str, level: str, asked: NewDifficulty, key: str | None) -> Job:
        maker, path = self._maker_of(name), self._workspace.level_set(name).path_of(level)
        arguments = [
            f"../{name}/levels/{path.name}",
            f"--difficulty={asked.difficulty}",
            f"--seed={asked.seed}",
            "--force",
            "--json",
            CONFIG,
        ]
        arguments += [f"--rules={RULES}"] * (self._workspace.rules_of(name) is not None)
        return self._change(maker, "retune", arguments, level, key)

    def _maker_of(self, name: str) -> Job:
        self._workspace.level_set(name)
        if (maker := self._workspace.job_of(name)) is None:
            raise InputError(
                "a run's levels are its record, and stay as they are; order some with its policy"
            )
        if maker.kind == "generate" and maker.state in UNFINISHED:
            raise HTTPException(
                409, "its levels may yet be renumbered; wait until the order has ended, or stop it"
            )
        return maker

    def _change(self, maker: Job, kind: Kind, arguments: list[str], level: str, key: str | None) -> Job:
        folder = self._jobs.folder / maker.id
        files = {
            path.name: path.read_bytes() for path in folder.glob("[!.]*.*") if path.name not in OWN_FILES
        }
        fields: dict[str, Any] = {
            "key": key,
            "rules": maker.rules,
            "changes": maker.id,
            "brief": {"level": level},
        }
        return self._jobs.submit(kind, [*arguments, f"--out=../{maker.id}/levels"], files, **fields)

    def _copies_of(self, name: str) -> dict[str, bytes]:
        folder = self._workspace.level_set(name).folder
        if not 1 <= len(levels := level_files(folder)) <= MOST_STUDIED:
            raise InputError(f"the set has {len(levels)} levels, and a job takes 1 to {MOST_STUDIED}")
        paths = {
            f"{level}.{ending}": path.with_suffix(f".{ending}")
            for level, path in levels.items()
            for ending in ("level", "json")
        }
        return {
            f"given/{file}": path.read_bytes()
            for file, path in (paths | {INDEX: folder / INDEX}).items()
            if path.is_file()
        }

    def _queued(
        self,
        kind: Kind,
        arguments: list[str],
        files: Mapping[str, bytes],
        rules: str,
        key: str | None,
        brief: dict[str, Any],
    ) -> Job:
        is_given = RULES in files
        settings = self._workspace.settings if is_given and rules == OWN else self._rule_sets.settings(rules)
        own = {"settings.toml": settings_toml(settings).encode()} | (
            {} if is_given else {RULES: self._rule_sets.text(rules)}
        )
        arguments = [*arguments, CONFIG, f"--rules={RULES}", "--json"]
        return self._jobs.submit(kind, arguments, {**files, **own}, key=key, rules=rules, brief=brief)


def _check(godot: GodotClient, brief: Mapping[str, Any], uploads: Mapping[str, bytes]) -> None:
    """All that can be known to be wrong with an order before a level is made."""
    options = {name: value for name, value in brief.items() if name not in ("games", "policy")}
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in uploads.items():
            options["like" if name == "like.upload" else "source"] = path = Path(scratch, name)
            path.write_bytes(content)
        try:
            order = Order(**options)
            [first] = briefs_for(godot, replace(order, count=1))
            check_briefs(godot, [replace(first, more=wave_keys(godot, order))])
        except InputError as error:
            raise InputError(str(error).replace(f"{scratch}/", "")) from None
