import subprocess

import pytest

from python_agent.paths import ROOT


@pytest.mark.timeout(600)
def test_a_run_recovers_from_faults_in_a_row_and_loses_nothing():
    done = subprocess.run(
        [ROOT / "tests/stress_test.sh", "--faults=2", "--seed=6"], capture_output=True, text=True, timeout=590
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("recovered in") == 2
    assert "its weights equal those of an unbroken run" in done.stdout
