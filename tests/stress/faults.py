"""The faults. Each is given the victim and a generator, and returns once the run has dealt with it."""

import os
import resource
import signal
import socket
import struct
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from victim import is_alive, tcp_sockets, wait_for

from python_agent.engine.bridge import wire
from python_agent.learning.runs.status import identity_of, settings_of

CUT = struct.pack("<II", 5000, 0) + b'{"results": ['
OVERSIZED = b"\xff" * 8


def signal_child(naming, number, victim, rng):
    child = rng.choice(wait_for("a process", lambda: victim.children(naming)))
    os.kill(child, number)
    if number == signal.SIGSTOP:
        # An idle process is not missed until it is next needed, and the run may well go on till then.
        for _ in range(2):
            victim.await_progress()
        if is_alive(child) and child in victim.children():
            os.kill(child, signal.SIGCONT)


def spoil_reply(content, victim, rng):
    for connection in tcp_sockets(rng.choice(victim.children("--headless"))):
        connection.sendall(content)
        connection.shutdown(socket.SHUT_WR)


def script_error(victim, _rng):
    for connection in tcp_sockets(victim.trainer):
        # The copy shares the trainer's mode, which must stay as it is.
        text = b'{"op": "playtest"}'
        connection.sendall(wire.LENGTHS.pack(len(text), 0) + text)
        return


def interrupt(strike, victim, rng, afterwards=None, may_lose=1):
    """The trainer ends, leaves no process, and the same run resumes at most `may_lose` checkpoints back."""
    trainer, children, started = victim.trainer, victim.children(), victim.started
    status = strike(victim, trainer, rng)
    wait_for("the trainer to end", lambda: not is_alive(trainer))
    wait_for("its processes to end", lambda: not any(map(is_alive, children)))
    if started is not None:
        assert started.wait() == status, f"the trainer ended with status {started.returncode}, not {status}"
    if afterwards:
        afterwards(victim)
    before, settings = victim.rows(), settings_of(victim.run)
    victim.started = victim.start()
    victim.await_progress()
    kept = [row for row in victim.rows() if row in before]
    lost = before[-1]["episodes"] - (kept[-1]["episodes"] if kept else 0)
    interval = settings.training.checkpoint_frequency + settings.ppo.rollout_episodes
    assert lost <= may_lose * interval, f"{lost} episodes were lost"
    return f"{lost} episodes done again"


def send(number, _victim, trainer, rng):
    time.sleep(rng.random())
    os.kill(trainer, number)
    return -number if number == signal.SIGKILL else 130


def checkpoints(victim):
    folder = victim.run / settings_of(victim.run).training.checkpoint_dir
    shared = folder / identity_of(victim.run)["id"]
    return shared if shared.is_dir() else folder


def kill_while_saving(victim, trainer, _rng):
    folder = checkpoints(victim)
    wait_for("a checkpoint to be written", lambda: any(folder.glob(".*.pt")), 0.0002)
    os.kill(trainer, signal.SIGKILL)
    return -signal.SIGKILL


def damage_newest(victim):
    newest = max(checkpoints(victim).glob("checkpoint-*.pt"))
    os.truncate(newest, newest.stat().st_size // 2)


def fill_disk(_victim, trainer, _rng):
    # Its writes then fail as on a full disk, while the machine's disk stays as it is.
    resource.prlimit(trainer, resource.RLIMIT_FSIZE, (200_000, 200_000))
    return 1


def second_trainer(victim, _rng):
    assert victim.start().wait(120) == 2, "a second trainer was let in"


def bad_live_edit(victim, rng):
    path, refusals = victim.run / "live.toml", victim.failures().count("live_edit")
    good = path.read_bytes()
    try:
        path.write_text(f"[training]\nlearning_rate = {-rng.random()}")
        wait_for("the refusal", lambda: victim.failures().count("live_edit") > refusals or victim.is_finished)
    finally:
        path.write_bytes(good)


def sabotage(name, _victim, _rng):
    flag = Path(os.environ["SABOTAGE"], name)
    flag.touch()
    wait_for(f"the {name}", lambda: not flag.exists())


def allowed(victim):
    """Whether this process may borrow the run's sockets."""
    with suppress(OSError):
        return any(True for _ in tcp_sockets(victim.trainer))
    return False


FROM_OUTSIDE = {
    "worker killed": partial(signal_child, "serve.gd", signal.SIGKILL),
    "worker frozen": partial(signal_child, "serve.gd", signal.SIGSTOP),
    "Xvfb killed": partial(signal_child, "Xvfb", signal.SIGKILL),
    "Xvfb frozen": partial(signal_child, "Xvfb", signal.SIGSTOP),
    "trainer killed": partial(interrupt, partial(send, signal.SIGKILL)),
    "trainer killed while saving": partial(interrupt, kill_while_saving),
    "SIGTERM": partial(interrupt, partial(send, signal.SIGTERM), may_lose=0),
    "Ctrl-C": partial(interrupt, partial(send, signal.SIGINT), may_lose=0),
    "damaged checkpoint": partial(interrupt, partial(send, signal.SIGTERM), afterwards=damage_newest),
    "full disk": partial(interrupt, fill_disk),
    "second trainer": second_trainer,
    "bad live edit": bad_live_edit,
}
BY_SOCKET = {
    "cut message": partial(spoil_reply, CUT),
    "oversized message": partial(spoil_reply, OVERSIZED),
    "script error": script_error,
}
FROM_INSIDE = {
    name: partial(sabotage, name) for name in ("blank frame", "non-finite reward", "reward exception")
}
