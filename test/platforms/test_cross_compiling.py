"""A game cross-compiles against an installed copy for another platform, whose generator cannot run here."""

import os
import shutil

from harness import BIN, SOURCE
from target import BUILD, RUN, OnTarget

GAME = f"""cmake_minimum_required(VERSION 3.25)
project(game CXX)
find_package(replicate REQUIRED)
include([[{SOURCE / "examples" / "minimal" / "CMakeLists.txt"}]])
"""


class CrossCompiling(OnTarget):
    def cmake(self, *arguments, path=os.environ["PATH"]):
        return self.start("/usr/bin/env", "cmake", *arguments, variables={"PATH": path})

    def configure(self, name, path):
        return self.cmake("-S", self.folder / "game", "-B", self.folder / name, "-G", "Ninja",
                          "--toolchain", RUN.with_name("toolchain.cmake"),
                          f"-Dreplicate_DIR={self.folder / 'prefix/lib/cmake/replicate'}", path=path)

    def setUp(self):
        super().setUp()
        install = self.cmake("--install", BUILD, "--prefix", self.folder / "prefix")
        self.assertEqual(install.wait(), 0, install)
        (self.folder / "game").mkdir()
        (self.folder / "game" / "CMakeLists.txt").write_text(GAME)
        for name in ("main.cpp", "minimal.fbs"):
            (self.folder / "game" / name).symlink_to(SOURCE / "examples" / "minimal" / name)

    def test_the_build_machines_generator_is_found_on_the_path(self):
        configure = self.configure("build", f"{BIN}:{os.environ['PATH']}")
        self.assertEqual(configure.wait(), 0, configure)
        build = self.cmake("--build", self.folder / "build")
        self.assertEqual(build.wait(), 0, build)
        game = self.start(RUN, self.folder / "build" / "minimal")
        self.assertEqual(game.wait(), 0, game)
        self.assertIn("a ball appeared", game.out)

    def test_without_one_the_error_says_what_to_do(self):
        # The machine may have Replicate installed.
        installed = shutil.which("replicate-gen")
        if installed:
            self.skipTest(f"{installed} would be found")
        configure = self.configure("build", os.environ["PATH"])
        self.assertNotEqual(configure.wait(), 0, configure)
        self.assertIn("REPLICATE_GENERATOR", configure.err)
