"""A reward term that adds nothing, and spoils the stress test's own run from inside the trainer.

A file named after a fault, in the folder that SABOTAGE names, makes that fault happen once. Two more
follow from the run's content, so that they also strike the unbroken run that it is compared with.
"""

import math
import os
import zlib
from pathlib import Path

from python_agent.engine.bridge import wire
from python_agent.learning.algorithms.learner import Learner

send, receive, descend = wire.send, wire.receive, Learner.descend


def is_due(fault):
    flag = Path(os.environ["SABOTAGE"], fault)
    return flag.exists() and flag.unlink() is None


def crashing(connection, request, deadline):
    programs = [item["program"] for item in request["items"]] if request["op"] == "playtest" else []
    is_fatal = any(zlib.crc32(program.encode()) % 300 == 0 for program in programs)
    send(connection, {"op": "playtest"} if is_fatal else request, deadline)


def blanking(connection, deadline):
    reply = receive(connection, deadline)
    if "frames" in reply and is_due("blank frame"):
        reply["frames"][0] = 0
    return reply


def overflowing(learner, objective, *rest):
    def spoiled(indices):
        loss, figures = objective(indices)
        return loss * (math.inf if zlib.crc32(repr(loss.item()).encode()) % 60 == 0 else 1), figures

    return descend(learner, spoiled, *rest)


wire.send, wire.receive, Learner.descend = crashing, blanking, overflowing


def sabotage(_level):
    if is_due("reward exception"):
        raise RuntimeError("on purpose")
    return math.nan if is_due("non-finite reward") else 0.0
