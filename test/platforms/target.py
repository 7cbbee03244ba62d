"""Runs the tested platform's programs. `./dev platforms` names its build and a script that runs them."""

import os
from pathlib import Path

from harness import BIN, EndToEnd, Process, Word

NATIVE = BIN.parent
BUILD = Path(os.environ["PLATFORM_BUILD"])
RUN = Path(os.environ["PLATFORM_RUN"])
SUFFIX = next((suffix for suffix in (".exe", ".js") if (BUILD / "test" / "bin" / f"transcript{suffix}").exists()), "")


class OnTarget(EndToEnd):
    def start_on_target(self, program: str, *arguments: Word, **variables: str) -> Process:
        """`program` is a path in the build folder."""
        # A test program is not beside the DLL, but Windows looks for that in the current folder too.
        return self.start("/usr/bin/env", "-C", BUILD / "bin", RUN, BUILD / (program + SUFFIX), *arguments,
                          variables=variables)

    def start_here(self, program: str, *arguments: Word, **variables: str) -> Process:
        return self.start(NATIVE / program, *arguments, variables=variables)
