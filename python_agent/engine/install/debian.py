"""Packages from a newer Debian suite, unpacked into a private prefix.

Debian 12 and 13 package only Godot 3, and adding the newer suite to the system's sources would upgrade
libc. So apt gets its own sources, lists and status here, and programs use the prefix's own loader.
"""

import platform
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path

from python_agent.engine.install.programs import run_program
from python_agent.errors import SetupError

SUITE = "forky"
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def is_debian() -> bool:
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False


def find_mirror() -> str:
    """The address of the Debian archive that this machine's apt uses."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Identifier: Packages", "Component: main"]
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "stable")
    # Labels are known only after an `apt-get update`, which a fresh container has never had.
    for choice in (["Label: Debian"], ["--no-release-info", f"Release: {codename}"]):
        if mirrors := run_program([*query, *choice], seconds=60).split():
            return mirrors[0]
    raise SetupError("apt's sources name no Debian mirror. Run `sudo apt-get update`, then try again.")


def unpack_packages(packages: Sequence[str], folder: Path, *, dependencies: bool) -> None:
    """Unpack `packages` into `folder`, with all that they need (libc too) if `dependencies`."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".apt-", dir=folder.parent) as scratch:
        state = Path(scratch)
        apt: list[str | Path] = ["apt-get", "--quiet", "--yes", "-c", _write_private_state(state)]
        run_program([*apt, "update"], seconds=600)
        if dependencies:
            run_program(
                [*apt, "install", "--download-only", "--no-install-recommends", *packages], seconds=3600
            )
        else:
            run_program([*apt, "download", *packages], seconds=3600, cwd=state / "cache/archives")
        for archive in sorted(state.glob("cache/archives/*.deb")):
            run_program(["dpkg", "--extract", archive, folder], seconds=600)


def bind_program(program: Path, unpacked: Path, prefix: Path) -> None:
    """Make `program` use the loader and libraries in `unpacked`, once that folder is at `prefix`."""
    patchelf = _patchelf()
    libraries = next(unpacked.glob("usr/lib/*/libc.so.6")).parent
    loader = next(libraries.glob("ld-linux*"))
    home = prefix / libraries.relative_to(unpacked)
    # Two calls: some patchelf versions corrupt a file when both sections grow at once.
    run_program([patchelf, "--set-interpreter", home / loader.name, program], seconds=120)
    # RPATH, unlike RUNPATH, also serves the libraries' own dependencies.
    run_program([patchelf, "--force-rpath", "--set-rpath", f"{home}:{home}/pulseaudio", program], seconds=120)
    drop_run_paths(unpacked, "libpulse*.so.*")


def drop_run_paths(unpacked: Path, libraries: str) -> None:
    """Some libraries, PulseAudio's and LLVM's among them, have a run path, which would win over ours."""
    for library in unpacked.glob(f"usr/lib/*/{libraries}"):
        if not library.is_symlink():
            run_program([_patchelf(), "--remove-rpath", library], seconds=120)


def _patchelf() -> Path:
    return Path(sysconfig.get_path("scripts")) / "patchelf"


def _write_private_state(state: Path) -> Path:
    for name in ("empty", "lists/partial", "cache/archives/partial"):
        (state / name).mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {find_mirror()} {SUITE} main\n")
    options = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "empty",
        "Dir::Etc::Preferences": state / "preferences",
        "Dir::Etc::PreferencesParts": state / "empty",
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::State::extended_states": state / "extended_states",
        "Dir::Cache": state / "cache",
        "Dir::Log": state / "empty",
        "Acquire::Languages": "none",
        "Acquire::Retries": "3",
        "APT::Update::Error-Mode": "any",
    }
    # The system's hooks clean and refresh the system's own caches. Its proxy settings are kept.
    cleared = ["APT::Update", "APT::Default-Release", "APT::Architectures", "DPkg"]
    lines = [f"#clear {name};" for name in cleared] + [f'{key} "{value}";' for key, value in options.items()]
    config = state / "apt.conf"
    config.write_text("\n".join(lines) + "\n")
    return config
