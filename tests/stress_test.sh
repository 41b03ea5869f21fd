#!/usr/bin/env bash
# tests/stress_test.sh [RUN] [--faults N] [--seed S]: injects faults into a live run, or into one of its own.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
"$root/run_headless.sh" --setup
exec "$root/.venv/bin/python" "$root/tests/stress/stress.py" "$@"
