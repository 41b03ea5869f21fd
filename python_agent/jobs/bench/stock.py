"""The stock tools that baselines use, unchanged: godot-rl, Stable-Baselines3 and sb3-contrib."""

import atexit
import io
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.engine.bridge.children import start_child, stop_child
from python_agent.engine.install.cached_packages import cached_packages
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.project import imported_project
from python_agent.errors import EngineError
from python_agent.files import write_json
from python_agent.learning.episode import Arrays

PACKAGES = ["godot-rl==0.8.2", "stable-baselines3==2.9.2", "sb3-contrib==2.9.2"]


def stock_packages() -> Path:
    """A folder with the packages and none of their pins, which would replace numpy and onnxruntime."""
    return cached_packages(PACKAGES)


def use_stock_packages() -> None:
    if (packages := str(stock_packages())) not in sys.path:
        sys.path.append(packages)


@contextmanager
def stock_env(
    agents: int, slots: int, programs: Sequence[Sequence[str]] = (), seed: int = 0, rules: str = "classic"
) -> Iterator[Any]:
    """godot-rl's `StableBaselinesGodotEnv` on a game whose agents play their `programs`, or else drills."""
    use_stock_packages()
    from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        order = Path(folder, "order.json")
        write_json(order, {"rules": rules, "slots": slots, "programs": programs})
        scene = ["--path", str(imported_project()), "res://bench/stock_host.tscn"]
        options = [f"--port={port}", f"--n_agents={agents}", f"--env_seed={seed}", "--", str(order)]
        game = start_child(
            [str(find_godot()), "--headless", "--disable-render-loop", *scene, *options], output, {}
        )
        try:
            with redirect_stdout(io.StringIO()):
                env = StableBaselinesGodotEnv(port=port)
            client = env.envs[0]
            # Its own ending prints and sleeps.
            atexit.unregister(client._close)

            def watch() -> None:
                # The client would read a dead game's socket for ever.
                game.wait()
                client.connection.close()

            threading.Thread(target=watch, daemon=True).start()
            yield env
        except OSError as error:
            output.seek(0)
            printed = output.read().decode(errors="replace")[-1500:]
            raise EngineError(f"the game failed under godot-rl: {error}\n{printed}") from None
        finally:
            stop_child(game, grace=0)


def squashed(obs: Arrays) -> Arrays:
    """Our observations as the godot-rl host gives them, but for its rounding."""
    return {
        name: (rows if name == "action_mask" else np.tanh(rows / 2)).reshape(len(rows), -1)
        for name, rows in obs.items()
    }
