"""Building a GDExtension from C. Godot learns of one only once its library has been seen to work."""

import hashlib
import platform
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from python_agent.engine.install.compilers import install_compiler
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.programs import announce, run_program
from python_agent.errors import SetupError
from python_agent.files import replacing, write_atomically
from python_agent.platforms import HOST, Platform, at_home_in

# With no fused multiply-add, every machine rounds alike, so a seed gives the same game everywhere.
FLAGS = ["-std=c11", "-O2", "-ffp-contract=off", "-Wall", "-Wextra"]
LIBRARY_FLAGS = ["-shared", "-fvisibility=hidden"]
_PROBE = Path(__file__).with_name("extension_probe.gd")
_STAMP = ".built"


@dataclass(frozen=True)
class Extension:
    title: str
    addon: Path
    library: str
    description: str
    sources: Sequence[Path]
    # The compiler's further options, which may have to fetch something first.
    options: Callable[[], list[str | Path]]
    # Files that lie beside the library, by their names there.
    companions: dict[str, Path]

    @property
    def built(self) -> Path:
        return self.addon / "bin"

    @property
    def files(self) -> list[str]:
        """The description comes last, since it is what Godot looks for."""
        return [*self.companions, self.library, self.description]

    def find(self) -> Path:
        """The folder of a complete build of the present sources."""
        if not all((self.built / name).is_file() for name in (*self.files, _STAMP)):
            raise SetupError(f"The {self.title} is not built. Run `towerforge setup`.")
        if (self.built / _STAMP).read_text() != self._fingerprint():
            raise SetupError(f"The {self.title} is out of date. Run `towerforge setup`.")
        return self.built

    def install(self) -> Path:
        """`find`, after building if that finds nothing."""
        with suppress(SetupError):
            return self.find()
        self.built.mkdir(exist_ok=True)
        with FileLock(self.built / ".lock"):
            with suppress(SetupError):
                return self.find()
            self._build()
        return self.built

    def probe(self, folder: Path) -> None:
        """Raise unless a Godot of its own loads the extension in `folder`, and it starts."""
        with tempfile.TemporaryDirectory() as empty:
            command: list[str | Path] = [
                find_godot(),
                "--headless",
                "-s",
                _PROBE,
                "--",
                folder / self.description,
            ]
            printed = run_program(command, seconds=60, env=at_home_in(empty), cwd=Path(empty))
        if "the extension works" not in printed.splitlines():
            raise SetupError(f"The {self.title} does not work: {printed.strip().splitlines()[-1]}")

    def compile(self, compiler: Sequence[str], target: Platform, library: Path) -> None:
        sources = [source for source in self.sources if source.suffix == ".c"]
        with tempfile.TemporaryDirectory() as folder:
            dump: list[str | Path] = [find_godot(), "--headless", "--dump-gdextension-interface"]
            run_program(dump, seconds=60, env=at_home_in(folder), cwd=Path(folder))
            options = [*FLAGS, *LIBRARY_FLAGS, "-I", folder, *self.options(), *target.names.link_options]
            # A linker for Windows leaves more files beside the library.
            built = Path(folder, library.name)
            run_program([*compiler, *sources, *options, "-o", built], seconds=600)
            shutil.copy(built, library)

    def _fingerprint(self) -> str:
        companions = [(path.name, path.stat().st_size) for path in self.companions.values()]
        digest = hashlib.sha256(repr((FLAGS, platform.machine(), companions)).encode())
        for source in self.sources:
            digest.update(source.read_bytes())
        return digest.hexdigest()

    def _build(self) -> None:
        announce(f"building the {self.title}")
        if not (self.built / self.library).is_file():
            # Should this build fail, Godot would complain of the missing library at every start.
            (self.built / self.description).unlink(missing_ok=True)
        fingerprint = self._fingerprint()
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            self.compile(install_compiler(), HOST, scratch / self.library)
            described = {self.description: self.addon / "src" / f"{self.description}.in"}
            for name, source in (self.companions | described).items():
                shutil.copy(source, scratch / name)
            self.probe(scratch)
            # Renaming leaves the old files whole for engines that are running.
            for name in self.files:
                with replacing(self.built / name) as incoming:
                    shutil.copy(scratch / name, incoming)
        write_atomically(self.built / _STAMP, fingerprint)
