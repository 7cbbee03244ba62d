"""What the tests of Conan and vcpkg share. Each packages a copy of the checkout, and builds and runs a game with it.

The system's libraries stand in for the dependencies, so nothing is downloaded. To save time both compile with the same
flags and relative paths, and the second finds the first's objects in ccache. PACKAGES_THOROUGH=1 takes longer: it
also packages and runs the server, and has vcpkg make a debug build.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
VERSION = re.findall(r"project\(replicate VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0]
THOROUGH = os.environ.get("PACKAGES_THOROUGH") == "1"
QUICK_BUILD = {
    "CMAKE_CXX_FLAGS": "-fPIC",
    "CMAKE_CXX_FLAGS_DEBUG": "-O0 -DNDEBUG",
    "CMAKE_CXX_FLAGS_RELEASE": "-O0 -DNDEBUG",
    "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
}


def package_managers():
    """The conda environment that has Conan and vcpkg. It stays off the PATH, since it has a CMake of its own."""
    return Path(os.environ["PACKAGE_MANAGERS"]).resolve()


class PackageManager(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()
        cls.environment = os.environ | {
            "HOME": str(cls.scratch),
            "CCACHE_DIR": os.environ.get("CCACHE_DIR", str(SOURCE / "build-platforms" / "ccache-packages")),
            "CCACHE_BASEDIR": str(cls.scratch),
            # The copied files are new, and vcpkg sets a locale of its own.
            "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime,locale",
        }
        cls.checkout = cls.scratch / "checkout"
        shutil.copytree(SOURCE, cls.checkout, ignore=lambda folder, names: [
            name for name in names if Path(folder) == SOURCE and name.startswith((".", "build", "test", "tools"))])
        cls.game = cls.scratch / "my game"
        cls.game.mkdir()
        for file in ("test/platforms/packages/CMakeLists.txt", "examples/minimal/main.cpp",
                     "examples/minimal/minimal.fbs", "test/packaging/consumer/game/main.c",
                     "test/packaging/consumer/game/module.cpp"):
            shutil.copy(SOURCE / file, cls.game)

    @classmethod
    def output_of(cls, *command, status=0):
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=cls.game, env=cls.environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=3000)
        if done.returncode != status:
            logs = "".join(log.read_text()[-1500:] for log in cls.checkout.glob("replicate/*-out.log"))
            raise AssertionError(f"status {done.returncode} from {shlex.join(words)}\n{done.stdout[-4000:]}{logs}")
        return done.stdout

    def configure(self, name, toolchain, **options):
        """Returns the game's build folder."""
        build = self.scratch / name
        options = QUICK_BUILD | {"CMAKE_BUILD_TYPE": "Release", "CMAKE_TOOLCHAIN_FILE": toolchain} | options
        self.output_of("cmake", "-G", "Ninja", "-B", build, *(f"-D{key}={value}" for key, value in options.items()))
        return build

    def assert_plays(self, build, shared):
        self.output_of("cmake", "--build", build)
        self.assertRegex(self.output_of(build / "game"), r"^a ball appeared at 0 m\n(it is at .* m\n)*it is at 0 m\n$")
        self.assertEqual(self.output_of(build / "c_game"), "a ball appeared\n")
        self.assertEqual("libreplicate.so" in self.output_of("readelf", "--dynamic", build / "game"), shared)
        if THOROUGH:
            self.output_of("cmake", "--build", build, "--target", "serve")
            self.assertIn('"height":3', (build / "module.jsonl").read_text())
            self.assertIn('"type":"cubes.', (build / "cubes.jsonl").read_text())

    def generator_of(self, build):
        return Path((build / "generator.txt").read_text()).resolve()
