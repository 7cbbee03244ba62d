"""Runs the programs that were built for Windows, under wine. They have no ENet, so no test here uses UDP.

PLATFORM_BUILD and PLATFORM_STATIC_BUILD name the builds with the DLL and with the static library, and PLATFORM_RUN the
script that starts a program. REPLICATE_BIN has the programs for Linux.
"""

import os
from pathlib import Path

from harness import EndToEnd

BUILD = Path(os.environ["PLATFORM_BUILD"]).resolve()
STATIC_BUILD = Path(os.environ["PLATFORM_STATIC_BUILD"]).resolve()
RUN = Path(os.environ["PLATFORM_RUN"]).resolve()
HELPERS = Path("test/platforms/windows")


def windows_word(word):
    """Spells a path as a user of Windows would. Wine's drive Z: is the root."""
    return "Z:" + str(word).replace("/", "\\") if isinstance(word, Path) else str(word)


class UnderWine(EndToEnd):
    def setUp(self):
        super().setUp()
        # No single code page has all of these letters.
        self.files = self.folder / "Zoë's игра 游戏"
        self.files.mkdir()

    def launch(self, program, *arguments, variables=None):
        """Starts a program of the DLL's build by its name, or any other by its path."""
        path = program if isinstance(program, Path) else BUILD / "bin" / f"{program}.exe"
        return self.start(RUN, path, *map(windows_word, arguments), variables=variables)

    def succeed(self, process):
        self.assertEqual(process.wait(), 0, process)
        return process

    def on_windows(self, program, *arguments, variables=None):
        return self.succeed(self.launch(program, *arguments, variables=variables))

    def on_linux(self, program, *arguments):
        return self.succeed(self.start(program, *arguments))
