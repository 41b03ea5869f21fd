#!/bin/sh
# `towerforge` from this folder alone. The first call installs it here, with no network and no root.
set -eu
here=$(dirname "$(readlink -f "$0")")
read -r version machine <"$here/made-for"

fail() {
    echo "error: $1" >&2
    exit 1
}

install() {
    python=${PYTHON:-$(command -v "python$version" || echo python3)}
    found=$("$python" -c 'import platform as p; print("{}.{}".format(*p.python_version_tuple()), p.machine())') ||
        fail "Python $version is needed. Set PYTHON to it."
    [ "$found" = "$version $machine" ] ||
        fail "this bundle is for Python $version on $machine, and $python is $found. Set PYTHON, or make one for it."
    echo "set-up: installing into $here" >&2
    "$python" -m venv --clear --without-pip "$here/venv"
    set -- "$here"/wheels/pip-*.whl
    "$here/venv/bin/python" -I "$1/pip" install --isolated --quiet --no-index --no-deps "$here"/wheels/*.whl
    "$here/venv/bin/python" -I -m python_agent.engine.install.carried "$here/system"
    echo "$here" >"$here/installed"
}

{
    flock 9
    [ "$(cat "$here/installed" 2>/dev/null)" = "$here" ] || install 9<&-
} 9<"$here"

export PATH="$here/system/commands:$here/venv/bin:$PATH" GODOT="$here/system/commands/godot"
export XLOCALEDIR="$here/system/usr/share/X11/locale" XKB_CONFIG_ROOT="$here/system/usr/share/X11/xkb"
export CC="python-zig cc" ZIG_GLOBAL_CACHE_DIR="$here/cache/zig" ONNXRUNTIME_INCLUDE="$here/include"
export TOWERFORGE_CACHE="$here/cache" TORCH_HOME="$here/weights/torch" HF_HUB_CACHE="$here/weights/hub" HF_HUB_OFFLINE=1
exec "$here/venv/bin/towerforge" "$@"
