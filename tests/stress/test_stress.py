import subprocess

import pytest

from python_agent.paths import ROOT


@pytest.mark.timeout(1200)
@pytest.mark.slow
def test_a_run_recovers_from_each_kind_of_fault_and_loses_nothing():
    done = subprocess.run(
        [ROOT / "tests/stress_test.sh", "--faults=0", "--seed=6"],
        capture_output=True,
        text=True,
        timeout=1190,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("recovered in") >= 7
    assert "its weights equal those of an unbroken run" in done.stdout
