"""Everything that Godot does for Python, as batched calls on warm pools of engines."""

import logging
import os
import threading
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.configuration import engine_configuration
from python_agent.engine.bridge.engine import Engine, OnFailure
from python_agent.engine.bridge.frame_cache import FrameCache
from python_agent.engine.bridge.playtester import Playtester
from python_agent.engine.bridge.pool import EnginePool
from python_agent.engine.bridge.screen import Screen
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError

MAX_WORKERS = 16
ATLAS_PIXELS = 64 * 64 * 64

log = logging.getLogger(__name__)


class GodotClient:
    """Results keep the order of their programs. A program that is no level has only a `problem`."""

    def __init__(self, settings: Settings | None = None, beside: "GodotClient | None" = None) -> None:
        """It draws on the screen of the client that it is `beside`, which must outlast it."""
        settings = settings or Settings()
        self._configuration = engine_configuration(settings)
        self._timeout, self._panel = settings.engine.timeout, settings.environment.panel
        self._screen: Screen = Screen(settings.render.use_headless_gpu) if beside is None else beside._screen
        self._owns_screen = beside is None
        self._engines: list[Engine] = []
        # The ONNX session that picks skins for every environment on this client; unset, the shipped one.
        self.dresser: Any = None
        self.games_played, self._counting = 0, threading.Lock()
        self.on_failure: OnFailure = lambda _kind, words: log.warning("%s", words)
        least, idle_seconds = settings.engine.min_workers, settings.engine.idle_seconds
        workers = settings.engine.workers or max(least, min(usable_cores(), MAX_WORKERS))
        self.simulators = EnginePool([self.new_engine() for _ in range(workers)], least, idle_seconds)
        render = settings.render
        renderers = [
            Engine(self._configuration, render.render_timeout, self._failed, self._screen)
            for _ in range(render.pool_size)
        ]
        self._engines += renderers
        self.renderers = EnginePool(renderers, 1, idle_seconds, render.enable_context_pool)
        self.frame_cache = FrameCache(render.cache_size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.simulators.close()
        self.renderers.close()
        for engine in self._engines:
            engine.close()
        if self._owns_screen:
            self._screen.close()

    def new_engine(self) -> Engine:
        """A headless engine for a caller that keeps state in it. It closes with the client."""
        self._engines.append(Engine(self._configuration, self._timeout, self._failed))
        return self._engines[-1]

    def _failed(self, kind: str, words: str) -> None:
        self.on_failure(kind, words)

    @property
    def restarts(self) -> int:
        return sum(engine.restarts for engine in self._engines)

    @cached_property
    def facts(self) -> Message:
        """The `rules` hash, the `panel` version, its `players` and `full_games`, `themes` and `packs`."""
        return self.simulators.ask({"op": "configure", **self._configuration, "panel": self._panel})

    def use_panel(self, panel: int) -> None:
        """For a run or a policy that began under another panel than the settings name."""
        self._panel = panel
        vars(self).pop("facts", None)

    def rules(self) -> Message:
        """The `rules` in format 2 with every key, those `stated` briefly, and the `sayings` about them."""
        return self.simulators.ask({"op": "rules"})

    @property
    def renderer(self) -> str:
        return self.renderers.ask({"op": "configure", **self._configuration})["renderer"]

    @cached_property
    def vocabulary(self) -> Message:
        return self.simulators.ask({"op": "vocabulary"})

    @cached_property
    def skins(self) -> Message:
        """The descriptor of each skin that new levels may wear, by theme, role and name."""
        return self.simulators.ask({"op": "skins"})["skins"] if self._configuration["skins"] else {}

    @cached_property
    def defender_inputs(self) -> Message:
        """Those of `DefenderEnv`, which for rules of format 1 stay as they were released."""
        return self.inputs_of_defender(self.facts["rules_format"])

    def inputs_of_defender(self, version: int) -> Message:
        """Their `version`, their `shapes` on the largest drill, and the `limit` of their values."""
        return self.simulators.ask({"op": "defender_inputs", "version": version})

    def inspect(self, programs: Sequence[str]) -> list[Message]:
        """Each program's `level` JSON, `statements`, `printed` form, `dead_lines` and `cost`."""
        return self.simulators.results({"op": "inspect"}, [{"program": text} for text in programs], 32)

    def restated(self, programs: Sequence[str], statements: Sequence[str]) -> list[str]:
        """Each program, with its text of `statements` in the place of all that it had of their kinds."""
        items = [{"program": text, "statements": new} for text, new in zip(programs, statements, strict=True)]
        return [result["program"] for result in self.simulators.results({"op": "restate"}, items, 32)]

    def transcribe(self, level: Message) -> str:
        """A program for level JSON whose cells lie on the map. Without waves, it gets usual ones."""
        return self.simulators.ask({"op": "transcribe", "level": level})["program"]

    def playtest(
        self,
        programs: Sequence[str],
        seeds: Sequence[int],
        games: int | None = None,
        player: str | None = None,
        most_games: int | None = None,
    ) -> list[Message]:
        """The report of the panel or one player: in full, or a quick one of exactly `games` games."""
        request = {
            "op": "playtest",
            "panel": self._panel,
            "players": [player] if player else self.facts["players"],
        }
        request |= {"games": games or 0} | ({"most_games": most_games} if most_games else {})
        items = [{"program": text, "seed": int(seed)} for text, seed in zip(programs, seeds, strict=True)]
        # Without the core, a message of long levels must not outlast the deadline for hung engines.
        most = max(1, 4000 // max(map(len, programs), default=1))
        return self._counted(self.simulators.results(request, items, most))

    def design(self, author: Message, briefs: Sequence[Message], **options: Any) -> list[Message]:
        """What the addon's loop makes of each brief. See `bridge/loop_requests.gd` for the `author`."""
        request, items = {"op": "design", **author, **options}, [{"brief": brief} for brief in briefs]
        return self._counted(self.simulators.results(request, items, 4 if "waves" in author else 1))

    def analyse(self, op: str, items: Sequence[Message], **options: Any) -> list[Message]:
        """`explain`, `balance` or `retune`, for items that each have a `program`."""
        if self._panel == 1:
            raise InputError(f"{op} needs panel 2; leave environment.panel as it is")
        return self.simulators.results({"op": op, "servant": "analysis", **options}, items, 1)

    def lay(self, author: Message, briefs: Sequence[Message]) -> list[Message]:
        """The `roads` and `slots` that `design` would begin with, and their `flaws`."""
        return self.simulators.results({"op": "lay", **author}, [{"brief": brief} for brief in briefs], 32)

    def with_playtester(self, request: Message, playtester: Playtester | None) -> Message:
        """The result of one request, for which a studio's program plays the games that are `wanted`."""
        answers: list[Message] = []
        while True:
            reply = self.simulators.ask(request if playtester is None else request | {"answers": answers})
            result = reply["results"][0] if "results" in reply else reply
            if playtester is None or "wanted" not in result:
                return self._counted([result])[0]
            answers += playtester.play(result["wanted"]["level"], result["wanted"]["games"])

    @cached_property
    def wave_inputs(self) -> Message:
        return self.simulators.ask({"op": "wave_inputs"})

    def _counted(self, results: list[Message]) -> list[Message]:
        with self._counting:
            self.games_played += sum(result.get("games", 0) for result in results)
        return results

    def policy_playtest(self, programs: Sequence[str], policy: Path) -> list[Message]:
        """The report of one game by a defender's ONNX file, run inside Godot."""
        request = {"op": "policy_playtest", "policy": str(policy.absolute())}
        return self.simulators.results(request, [{"program": text} for text in programs], 8)

    def replay(
        self, programs: Sequence[str], replays: Sequence[Any], stride: int | None = None
    ) -> list[Message]:
        """Play stored moves in a fresh process, at most `stride` ticks at a time."""
        items = [{"program": text, "moves": moves} for text, moves in zip(programs, replays, strict=True)]
        fresh = EnginePool([Engine(self._configuration, self._timeout, self._failed)])
        try:
            return fresh.results({"op": "replay"} | ({"stride": stride} if stride else {}), items, 32)
        finally:
            fresh.close()

    def draft(self, briefs: Sequence[Message], seeds: Sequence[int]) -> list[Message]:
        """A scripted `program`, with its `actions`, for each brief."""
        items = [{"brief": brief, "seed": int(seed)} for brief, seed in zip(briefs, seeds, strict=True)]
        return self.simulators.results({"op": "draft", "panel": self.facts["panel"]}, items, 16)

    def drills(self, seeds: Sequence[int], version: int = 1, random_share: float = 0.0) -> list[str]:
        """For each seed, a drafted program with enemies just strong enough for lives to be at stake.

        For a defender of inputs `version` 2, `random_share` of them are marked as under random rules.
        """
        items = [
            {"seed": seed} | ({"rules": str(seed)} if seed * 37 % 100 < 100 * random_share else {})
            for seed in seeds
        ]
        results = self.simulators.results({"op": "drill", "version": version}, items, 16)
        return [result["program"] for result in results]

    def trace(self, briefs: Sequence[Message], actions: Sequence[Sequence[int]]) -> dict[str, np.ndarray]:
        """The observation before each action, one row each. The briefs have one size."""
        items = [{"brief": brief, "actions": taken} for brief, taken in zip(briefs, actions, strict=True)]
        replies = self.simulators.spread({"op": "trace"}, items, 32)
        return {name: np.concatenate([reply[name] for reply in replies]) for name in replies[0]}

    def frames(self, programs: Sequence[str], size: int, proxy: bool = False) -> np.ndarray:
        """Top-down frames for scoring: uint8 [n, size, size, 3]."""
        return self.frame_cache.frames(programs, (size, proxy), partial(self._drawn, size, proxy))

    def _drawn(self, size: int, proxy: bool, programs: Sequence[str]) -> np.ndarray:
        request = {"op": "frames", "size": size, "proxy": proxy}
        replies = self.renderers.spread(
            request, [{"program": text} for text in programs], ATLAS_PIXELS // size**2
        )
        return np.concatenate(
            [np.empty((0, size, size, 3), np.uint8), *(reply["frames"] for reply in replies)]
        )

    def portrait(self, program: str, width: int, height: int, moves: Sequence[Any] = ()) -> np.ndarray:
        """The lit, angled picture for people; with a replay's `moves`, during its last wave."""
        request = {"op": "portrait", "items": [{"program": program}], "moves": moves}
        return self.renderers.ask({**request, "width": width, "height": height})["picture"]

    def portraits(self, programs: Sequence[str], width: int, height: int) -> list[np.ndarray]:
        """Alike in every run. Where two faces tie in depth, what an engine drew before decides a pixel."""
        request = {"op": "portrait", "moves": [], "width": width, "height": height}
        replies = self.renderers.ask_afresh([request | {"items": [{"program": one}]} for one in programs])
        return [reply["picture"] for reply in replies]

    def glb(self, program: str, extras: Message) -> bytes:
        request = {"op": "glb", "items": [{"program": program}], "extras": extras}
        return self.simulators.ask(request)["glb"].tobytes()

    def scene(self, program: str) -> bytes:
        """The level as a Godot `.tscn` that needs no other file."""
        return self.simulators.ask({"op": "tscn", "program": program})["tscn"].tobytes()

    def clip(
        self, program: str, moves: Sequence[Any], wave: int, frames: int, size: tuple[int, int]
    ) -> Message:
        """The `frames`, with their `captions`, of the busiest part of one wave of a replay."""
        request = {"op": "clip", "program": program, "moves": moves, "wave": wave, "frames": frames}
        return self.renderers.ask({**request, "width": size[0], "height": size[1]})


def usable_cores() -> int:
    """Under `torchrun`, the ranks on one machine share its cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))
