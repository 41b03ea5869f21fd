"""How good a designer is: one try for each brief, judged by the full panel."""

from collections.abc import Sequence

import numpy as np

from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.policies.writing import Designer, write_programs
from python_agent.learning.reward.judge import Judge
from python_agent.levels.brief import Brief
from python_agent.levels.verdict import Judged


def try_briefs(
    envs: BatchedDesignerEnv,
    judge: Judge,
    designer: Designer,
    briefs: Sequence[Brief],
    rng: np.random.Generator,
) -> list[Judged]:
    return judge.fully(briefs, programs_for(envs, designer, briefs, rng))


def programs_for(
    envs: BatchedDesignerEnv, designer: Designer, briefs: Sequence[Brief], rng: np.random.Generator
) -> list[str]:
    # No legal program is as long as the default limit of steps, so none is cut off.
    return [written.program or "" for written in write_programs(envs, designer, briefs, rng)]
