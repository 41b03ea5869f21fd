"""Small programs and settings that many tests start from."""

import io
import logging
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest

from python_agent.config.loading import load_settings
from python_agent.frontends.cli.app import main

WINDING = """\
level 1
size 10x8
theme meadow
road 0 1
  go east 7
  go south 2
  go west 5
  go south 3
  go east 7
slot 3 2
slot 6 2
slot 3 4
slot 5 4
slot 7 5
slot 1 4
slot 4 7
slot 8 2
resource 6 4
hill 4 4 1
water 0 6 1
trees 9 0 1
rocks 9 4 0
gold 150
lives 20
wave 10 normal
wave 12 fast
wave 6 armoured
wave 8 flying
wave 6 normal, 2 boss
strength 100
"""

HARBOUR = Path(__file__).parents[2] / "docs" / "examples" / "harbour"

TINY_RUN = [
    "scoring.network=resnet18",
    "training.max_episodes=48",
    "training.batch_size=8",
    "training.checkpoint_frequency=8",
    "training.threads=1",
    "warm_start.share=0.5",
    "warm_start.epochs=2",
    "ppo.rollout_episodes=8",
    "evaluation.briefs=4",
    "evaluation.validation_briefs=2",
    "evaluation.final_levels=1",
    "render.width=160",
    "render.height=120",
    "render.pool_size=1",
    "engine.workers=1",
    "logging.snapshots=1",
]


def tiny_settings(*overrides):
    return load_settings("testing", [*TINY_RUN, *overrides], environ={})


def straight(waves, extra="", gold=1000, lives=100):
    """A road of 20 cells along row 0, with slots 0, 1 and 2 at x = 10 in rows 1, 2 and 3."""
    slots = "slot 10 1\nslot 10 2\nslot 10 3\n"
    return f"size 20x6\nroad 0 0\ngo east 19\n{slots}{extra}\ngold {gold}\nlives {lives}\n{waves}\n"


def command(*arguments):
    return [sys.executable, "-m", "python_agent", *map(str, arguments)]


def towerforge(*arguments, cwd=".", env=None, input=""):
    """Run a command in this process, whose libraries are loaded already."""
    words, out, err = ["towerforge", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        chdir(cwd),
        patch.dict(os.environ, env or {}),
        patch.multiple(sys, argv=words, stdin=io.StringIO(input, None), stdout=out, stderr=err),
        # A new process has no handler, and so prints its warnings.
        patch.object(logging.root, "handlers", []),
        patch("gc.freeze"),
        pytest.raises(SystemExit) as end,
    ):
        main()
    return subprocess.CompletedProcess(words, end.value.code, out.getvalue(), err.getvalue())


def towerforge_process(*arguments, timeout=280, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=timeout, **options)


def as_options(overrides):
    return [part for override in overrides for part in ("--set", override)]
