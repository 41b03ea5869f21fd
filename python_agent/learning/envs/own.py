"""A user's own Gymnasium environment, held to the contract in `docs/reference/own-environments.md`."""

import math
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from python_agent.errors import InputError
from python_agent.learning.episode import Arrays, Episode, Policy, RolloutBuffer, sample_actions

Factory = Callable[[], gymnasium.Env]
MASK, FEATURES = "action_mask", "action_features"
INPUTS = ("state", FEATURES, MASK)


class OwnEnv:
    """Its observations are the policy's three inputs: `state`, `action_features` and `action_mask`."""

    def __init__(self, factory: Factory) -> None:
        with _blamed("the factory"):
            self._env = env = factory()
        if not isinstance(env, gymnasium.Env):
            raise _broken(f"the factory gave {type(env).__name__}; it must return a gymnasium.Env")
        actions, seen = getattr(env, "action_space", None), getattr(env, "observation_space", None)
        if not isinstance(actions, spaces.Discrete) or actions.start:
            raise _broken(f"its action_space is {actions}; make it Discrete(n)")
        self.actions = count = int(actions.n)
        if not isinstance(seen, spaces.Dict) or MASK not in seen.spaces or seen[MASK].shape != (count,):
            raise _broken(f"make its observation_space a Dict with {MASK}=MultiBinary({count})")
        shape = seen[FEATURES].shape if FEATURES in seen.spaces else (count, 1)
        if shape is None or len(shape) != 2 or shape[0] != count or not shape[1]:
            raise _broken(f"{FEATURES} has the shape {shape}; make it ({count}, features), a row an action")
        self.features = shape[1]
        self._rest = spaces.Dict([pair for pair in seen.spaces.items() if pair[0] not in (MASK, FEATURES)])
        if not self._rest.spaces or not self._rest.is_np_flattenable:
            raise _broken(f"beside {MASK}, its observation needs one or more entries, each of a fixed size")
        self.state_size = spaces.flatdim(self._rest)

    @property
    def sizes(self) -> tuple[int, int, int]:
        return int(self.state_size), self.actions, self.features

    def reset(self, seed: int) -> Arrays:
        with _blamed("reset()"):
            observation, _ = self._env.reset(seed=seed)
        return self._inputs(observation)

    def step(self, action: int) -> tuple[Arrays | None, float, bool]:
        """The next inputs, or None at the episode's end; the reward; and whether it was cut off."""
        with _blamed("step()"):
            observation, reward, terminated, truncated, _ = self._env.step(action)
            reward, terminated, truncated = float(reward), bool(terminated), bool(truncated)
        if not math.isfinite(reward):
            raise _broken(f"step({action}) gave the reward {reward}; it must be finite")
        return None if terminated else self._inputs(observation, truncated), reward, truncated

    def close(self) -> None:
        self._env.close()

    def _inputs(self, observation: Any, is_last: bool = False) -> Arrays:
        shapes = {"state": (self.state_size,), FEATURES: (self.actions, self.features), MASK: (self.actions,)}
        try:
            # Copies, since an environment may change its arrays in place.
            inputs: Arrays = {
                "state": np.array(spaces.flatten(self._rest, observation), np.float32),
                FEATURES: np.array(observation.get(FEATURES, np.zeros(shapes[FEATURES])), np.float32),
                MASK: np.array(observation[MASK], bool).astype(np.uint8),
            }
        except (LookupError, TypeError, ValueError) as error:
            raise _broken(f"an observation does not fit its observation_space: {error!r}") from None
        for name, values in inputs.items():
            if values.shape != shapes[name]:
                raise _broken(f"{name} has the shape {values.shape}, but its space says {shapes[name]}")
            if not np.isfinite(values).all():
                raise _broken(f"{name} holds a value that is not finite")
        if not inputs[MASK].any() and not is_last:
            raise _broken(f"{MASK} allows no action; end the episode when none is left")
        return inputs


def _broken(words: str) -> InputError:
    return InputError(f"your environment: {words}")


@contextmanager
def _blamed(call: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The code is the user's, and may raise anything.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if frame.filename == __file__ else f" at {frame.filename}, line {frame.lineno}"
        raise _broken(f"{call} failed with {error!r}{place}") from error


def play_episodes(
    envs: Sequence[OwnEnv], policy: Policy, seeds: Sequence[int], rng: np.random.Generator, max_steps: int
) -> list[Episode]:
    """An episode from each seed, as many side by side as there are environments."""
    episodes = []
    for start in range(0, len(seeds), len(envs)):
        playing = {at: envs[at].reset(seed) for at, seed in enumerate(seeds[start : start + len(envs)])}
        buffer, cut_off = RolloutBuffer(), dict[int, Arrays]()
        for _ in range(max_steps):
            obs = _stacked(playing)
            probabilities, values = policy(obs)
            actions, log_probs = sample_actions(probabilities, rng)
            outcomes = {at: envs[at].step(int(action)) for at, action in zip(playing, actions, strict=True)}
            rewards = np.array([reward for _, reward, _ in outcomes.values()], np.float32)
            taken = {"actions": actions, "log_probs": log_probs, "values": values, "rewards": rewards}
            buffer.add(np.array(list(playing)), **obs, **taken)
            playing = {at: after for at, (after, _, _) in outcomes.items() if after is not None}
            cut_off |= {at: playing.pop(at) for at in list(playing) if outcomes[at][2]}
            if not playing:
                break
        cut_off |= playing
        last = dict(zip(cut_off, policy(_stacked(cut_off))[1].tolist(), strict=True)) if cut_off else {}
        for at, one in enumerate(buffer.by_episode()):
            steps = {name: one.pop(name) for name in INPUTS}
            episodes.append(Episode({}, steps, *map(one.pop, taken), last_value=last.get(at)))
    return episodes


def _stacked(rows: Mapping[int, Arrays]) -> Arrays:
    return {name: np.stack([row[name] for row in rows.values()]) for name in INPUTS}
