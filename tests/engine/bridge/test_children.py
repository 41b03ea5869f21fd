import subprocess
import sys

import psutil
import pytest

from python_agent.engine.bridge.children import followed_log, start_child

PARENT = """
import sys, time
from python_agent.engine.bridge import children
from python_agent.platforms import Platform
children.HOST = Platform(sys.argv[1], "arm64")
print(children.start_child(["sleep", "600"], sys.stderr.buffer, {}).pid, flush=True)
time.sleep(600)
"""


@pytest.mark.parametrize("system", ["linux", "macos"])
def test_a_child_ends_when_its_parent_is_killed(system):
    with subprocess.Popen([sys.executable, "-c", PARENT, system], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        while child.name() != "sleep":
            continue
        family = [child, *child.children()]
        parent.kill()
    assert len(family) == 1 + (system == "macos")
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in alive)


def test_a_log_is_read_as_it_grows_with_any_line_ends_and_the_child_writes_on():
    log, reader = followed_log()
    script = "import sys; w = sys.stderr.buffer; w.write(b'one\\r\\n'); w.flush(); print(flush=True); input()"
    with log, reader:
        child = start_child(
            [sys.executable, "-c", f"{script}; w.write(b'tw\\xc3\\xb6')"], log, {}, piped=True
        )
        log.close()
        child.stdout.readline()
        assert (reader.read(), reader.read()) == ("one\n", "")
        child.communicate(b"\n")
        assert reader.read() == "twö"
