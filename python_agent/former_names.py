"""The module paths and names of earlier releases, which still import and still run with `python -m`."""

import sys
from importlib import import_module
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

# What kept its last name, by the package that now holds it.
REGROUPED = {
    "engine": "bridge install",
    "learning": "aids envs policies reward runs training policies.episode",
    "learning.algorithms": "training.batches training.learner training.ppo training.ranks",
    "learning.envs": "policies.dressing",
    "learning.networks": "policies.defender policies.designer policies.dresser policies.exporting "
    "policies.own policies.reviser policies.transformer",
    "learning.tasks": "levels.briefs levels.curriculum levels.drills levels.held_out levels.own_targets "
    "levels.sketch",
    "jobs": "bench evaluation generation importing population ratings skins install.standalone",
    "frontends": "cli server",
}
# Each former module's place, then `FORMER=PRESENT` for each of its classes that was renamed.
MOVED = {old: f"{home}.{old.split('.')[-1]}" for home, olds in REGROUPED.items() for old in olds.split()} | {
    "api": "",
    "aids.failed_briefs": "learning.aids.failed_briefs FailedBriefs=BriefReplayBuffer",
    "aids.measuring": "jobs.studies.aids",
    "aids.nursery": "learning.aids.emitter Nursery=Emitter",
    "aids.rescue": "learning.training.aid_scheduler Rescue=AidScheduler Help=AidBatch",
    "bridge.studio": "engine.bridge.client Studio=GodotClient",
    "cli.packs": "frontends.cli.options",
    "envs.arena": "learning.envs.batched_defender Arena=BatchedDefenderEnv",
    "envs.single": "learning.envs.base",
    "envs.tables": "learning.envs.remote_episodes Tables=RemoteEpisodes",
    "envs.workshop": "learning.envs.batched_designer Workshop=BatchedDesignerEnv",
    "evaluation.tuning": "jobs.studies.baselines",
    "install.checks": "jobs.doctor",
    "levels.choosing_held_out": "jobs.studies.defender_held_out",
    "levels.drills": "learning.tasks.drills DrillPool=LevelReplayBuffer",
    "levels.survey": "jobs.studies.panel",
    "packs": "jobs.studies",
    "packs.practice": "jobs.studies.practice_packs",
    "packs.trial": "jobs.studies.dresser",
    "policies.session": "learning.onnx_session",
    "ratings.terminal": "frontends.cli.rating_terminal",
    "training.guidance": "learning.algorithms.auxiliary_losses Guide=AuxiliaryLosses",
    "training.payroll": "learning.training.reward_assignment Payroll=RewardAssigner",
    "training.reinforcement": "learning.training.ppo_stage Reinforcement=PpoStage",
}


def present(former: str) -> tuple[str, list[str]] | None:
    """The module that a former one now is, and its renamed names."""
    top, _, path = former.partition(".")
    package, _, inner = path.partition(".")
    if top == "python_agent" and path in MOVED:
        place, *renamed = MOVED[path].split(" ")
        return f"{top}.{place}".rstrip("."), renamed
    return (f"{top}.{MOVED[package]}.{inner}", []) if top == "python_agent" and package in MOVED else None


class FormerNames(MetaPathFinder, InspectLoader):
    """A former module is the present one, never a second copy of it."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        found = present(name)
        if found is None or (spec := find_spec(found[0])) is None:
            return None
        is_package = spec.submodule_search_locations is not None and name != "python_agent.api"
        return ModuleSpec(name, self, origin=spec.origin, loader_state=found, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        place, renamed = module.__spec__.loader_state
        if module.__spec__.submodule_search_locations is None:
            sys.modules[module.__name__] = module = import_module(place)
        for former, now in (pair.split("=") for pair in renamed):
            setattr(module, former, getattr(module, now))

    def get_source(self, name: str) -> str:
        """What `python -m` runs."""
        place, _ = present(name) or (name, [])
        return f"import runpy; runpy.run_module({place!r}, run_name='__main__', alter_sys=True)"
