#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'END'
Usage:
  ./run_headless.sh [CONFIG] [train's options]   set up what is missing, then train
  ./run_headless.sh --test [pytest's options]    set up, then run the tests
  ./run_headless.sh --test --slow                the second tier: long runs, searches, the stress test
  ./run_headless.sh --setup                      only set up
  ./run_headless.sh --setup --light              the same without torch: enough to make levels, not to train
  ./run_headless.sh --help                       show this

CONFIG is a profile (testing, development, staging, production) or a TOML or YAML file.
After set-up, `.venv/bin/towerforge train --help` lists train's options.

Environment:
  PYTHON             the Python (3.11 or later) that makes .venv
  GODOT              a Godot 4 program to use instead of installing one
  CC                 the C compiler for the extensions
  TOWERFORGE_CACHE   where downloads go (default ~/.cache/towerforge)
END
}

# The script never changes directory, so that relative paths in the arguments stay the user's own.
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
venv=$root/.venv
pip_failed="pip could not install the project. Run this script again to carry on."

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    local candidates=(python3 python3.14 python3.13 python3.12 python3.11) candidate
    [[ -z ${PYTHON:-} ]] || candidates=("$PYTHON")
    for candidate in "${candidates[@]}"; do
        if is_new_enough "$candidate"; then
            echo "$candidate"
            return
        fi
    done
    fail "Python 3.11 or later is needed (tried: ${candidates[*]}). Install one, or set PYTHON to it."
}

make_venv() {
    local python
    python=$(find_python)
    echo "set-up: making $venv"
    "$python" -m venv "$venv" ||
        fail "$python cannot make a virtual environment. On Debian and Ubuntu: sudo apt-get install python3-venv"
}

pip() {
    "$venv/bin/python" -I -m pip "$@"
}

install_project() {
    local kind=$1 stamp=$venv/towerforge-installed is_light=$venv/towerforge-light wanted
    if [[ $kind == light && -d $venv && ! -f $is_light ]]; then
        echo "set-up: $venv has the full set-up, and keeps it. For the light one, delete it first."
        kind=full
    fi
    # The path is part of the stamp because an editable install stops working when its checkout moves.
    wanted="$kind $(cat "$root"/{,light/}pyproject.toml | cksum) $root"
    if [[ -f $stamp && $(<"$stamp") == "$wanted" && -x $venv/bin/python ]]; then
        return
    fi
    rm -f "$stamp"
    [[ $kind == full ]] || { mkdir -p "$venv" && touch "$is_light"; }
    pip --version >/dev/null 2>&1 || make_venv
    if [[ $kind == light ]]; then
        echo "set-up: installing Python packages, without torch"
        pip install --quiet --editable "$root/light" || fail "$pip_failed"
    else
        # The two builds of ONNX Runtime would overwrite each other's files.
        [[ ! -f $is_light ]] || { pip uninstall --quiet --yes towerforge-light onnxruntime && rm "$is_light"; }
        echo "set-up: installing Python packages (the first time: some minutes and about 7 GB)"
        pip install --quiet --editable "${root}[dev]" || fail "$pip_failed"
        # pip accepts some pairs whose compiled parts do not match.
        "$venv/bin/python" -I -c 'import torchvision' ||
            fail "torchvision does not load beside this torch. Delete $venv and run this script again."
    fi
    echo "$wanted" >"$stamp"
}

# Its arguments are `full` or `light`, then the options of `towerforge setup`.
set_up() {
    {
        flock 9
        install_project "$1" 9<&-
    } 9<"$root" >&2
    "$venv/bin/towerforge" setup "${@:2}" >&2
}

names_a_path() {
    local argument previous=
    for argument; do
        if [[ $previous != -[km] && -e ${argument%%::*} ]]; then
            return 0
        fi
        previous=$argument
    done
    return 1
}

case ${1:-} in
-h | --help)
    usage
    ;;
--setup)
    case ${*:2} in
    "") set_up full ;;
    --light) set_up light ;;
    *) fail "--setup takes only --light. See --help." 2 ;;
    esac
    ;;
--test)
    shift
    set_up full --tests
    # Away from the checkout, pytest would collect the current directory.
    [[ $PWD -ef $root ]] || names_a_path "$@" || set -- "$root/tests" "$@"
    # Whole files go to a worker, because their tests share engines and runs.
    exec "$venv/bin/pytest" -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder \
        -c "$root/pyproject.toml" "$@"
    ;;
*)
    set_up full
    exec "$venv/bin/towerforge" train "$@"
    ;;
esac
