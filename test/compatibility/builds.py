"""Today's build and a past release's, and running the programs of either. ./dev compat makes both."""

import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import SOURCE, EndToEnd, Process, Word


class Build(NamedTuple):
    """A source tree, with its build in build/."""

    source: Path

    @property
    def lib(self) -> Path:
        return self.source / "build" / "lib"

    @property
    def cubes_module(self) -> Path:
        return self.lib / "cubes_game.so"

    @property
    def cubes_schema(self) -> Path:
        return self.source / "examples" / "cubes" / "cubes.fbs"


NEW = Build(SOURCE)
OLD = Build(Path(os.environ["REPLICATE_RELEASE_SOURCE"]))
PATCHED_CUBES = SOURCE / "build" / "test" / "compatibility" / "patched_cubes" / "patched_cubes.so"
FROZEN = Path(__file__).resolve().parent / OLD.source.name


class TwoBuilds(EndToEnd):
    def launch(self, build: Build, program: str, *arguments: Word, folder: str = "bin") -> Process:
        """The test fails unless the program ran with the library of `build`, and no other.

        Every release's library has the same file name, so a program with the wrong one would pass unnoticed. The
        dynamic loader logs what it loads.
        """
        loader_log = Path(tempfile.mkdtemp(dir=self.folder)) / "loader"
        process = self.start(build.source / "build" / folder / program, *arguments,
                             variables={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(loader_log)})
        self.addCleanup(self.assert_loaded_only, build, process, loader_log)
        return process

    def assert_loaded_only(self, build: Build, process: Process, loader_log: Path) -> None:
        def loaded() -> list[str]:
            text = "".join(log.read_text() for log in loader_log.parent.iterdir())
            return re.findall(r"calling init: (.*/libreplicate\.so.*)", text)

        folders = {Path(path).resolve().parent for path in process.wait_until("libreplicate being loaded", loaded)}
        self.assertEqual(folders, {build.lib.resolve()},
                         f"{process.command[0]} ran with another library; is LD_LIBRARY_PATH or LD_PRELOAD set?")

    def output(self, build: Build, program: str, *arguments: Word, folder: str = "bin") -> str:
        """Runs a program that must succeed, and gives its standard output."""
        process = self.launch(build, program, *arguments, folder=folder)
        self.assertEqual(process.wait(), 0, process)
        return process.out
