"""Builds and runs the project in game/ outside the checkout. CMakeLists.txt sets the variables that this reads."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
CMAKE = Path(os.environ["CONSUMER_CMAKE"])
DEPENDENCY_PREFIXES = [prefix for prefix in os.environ["CONSUMER_PREFIX_PATH"].split(":") if prefix]
# The environment leaves out the settings of whoever runs the tests.
ENVIRONMENT = {
    name: value for name, value in os.environ.items()
    if not name.startswith(("REPLICATE_", "AGONES_", "GIT_", "DESTDIR", "CMAKE_BUILD_TYPE"))
}


def run(*command, cwd=None, **variables):
    """Returns what the command printed, and fails with all its output if the command does."""
    words = [str(word) for word in command]
    environment = ENVIRONMENT | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"status {done.returncode} from {shlex.join(words)}\n{done.stdout[-6000:]}{done.stderr}")
    return done.stdout


class Outside(unittest.TestCase):
    """The tests of a class share a scratch folder and a build folder, but no CMake cache."""

    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()
        cls.build = cls.scratch / "build"
        cls.game = cls.scratch / "game"
        shutil.copytree(Path(__file__).with_name("game"), cls.game)
        for name in ("main.cpp", "minimal.fbs"):
            shutil.copy(SOURCE / "examples" / "minimal" / name, cls.game)

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def configure(self, prefix=None, **options):
        prefixes = ";".join(map(str, filter(None, [prefix, *DEPENDENCY_PREFIXES])))
        run(CMAKE, "--fresh", "-Werror=dev", "-G", "Ninja", "-S", self.game, "-B", self.build,
            f"-DCMAKE_PREFIX_PATH={prefixes}", *(f"-D{name}={value}" for name, value in options.items()))

    def make(self, target="all"):
        # With this, ccache knows the sources again in the next run's scratch folder.
        run(CMAKE, "--build", self.build, "--target", target, CCACHE_BASEDIR=self.scratch)

    def assert_plays(self, program):
        self.assertRegex(run(program), r"^a ball appeared at 0 m\n(it is at .* m\n)*it is at 0 m\n$")

    def assert_plays_in_c(self, program):
        self.assertEqual(run(program, cwd=self.game), "a ball appeared\n")

    def assert_links(self, program, shared):
        self.assertEqual("libreplicate.so" in run("readelf", "--dynamic", program), shared)

    def assert_serves_the_module(self):
        dump = self.build / "world.jsonl"
        dump.unlink(missing_ok=True)
        self.make("serve")
        self.assertEqual(json.loads(dump.read_text())["fields"], {"height": 3})

    def assert_runs_cubes(self, server):
        folder = self.new_folder()
        run(server, "--listen", "127.0.0.1:0", "--seconds", "0.2", "--dump", "world.jsonl", cwd=folder)
        self.assertRegex((folder / "world.jsonl").read_text(), r'"type":"cubes\.')

    def check_cmake_game(self, shared, **options):
        self.configure(LANGUAGE="CXX", **options)
        self.make()
        self.assert_plays(self.build / "game")
        self.assert_links(self.build / "game", shared)

    def check_cmake_game_in_c(self, shared, **options):
        self.configure(LANGUAGE="C", **options)
        self.make()
        self.assert_plays_in_c(self.build / "c_game")
        self.assert_links(self.build / "c_game", shared)

    def check_find_package(self, prefix, shared):
        absent = ["Boost", "ENet", "FlatBuffers", "fmt", "Sodium"] if shared else ["Boost"]
        options = {f"CMAKE_DISABLE_FIND_PACKAGE_{name}": "ON" for name in absent}
        self.check_cmake_game_in_c(shared, prefix=prefix, WAY="find_package", **options)
        self.check_cmake_game(shared, prefix=prefix, WAY="find_package", COMPONENT="server", **options)
        self.assert_serves_the_module()

    def check_pkg_config(self, prefix, shared):
        ours = str(next(prefix.rglob("replicate.pc")).parent)
        theirs = [f"{other}/lib/pkgconfig" for other in DEPENDENCY_PREFIXES] + [os.environ.get("PKG_CONFIG_PATH", "")]
        # A shared library must do without any other package's file.
        search = {"PKG_CONFIG_LIBDIR": ours, "PKG_CONFIG_PATH": ""} if shared else {
            "PKG_CONFIG_PATH": ":".join([ours, *theirs])}

        def ask(*options):
            return shlex.split(run("pkg-config", *options, "replicate", **search))

        folder = self.new_folder()
        run(*ask("--variable=generator"), self.game / "minimal.fbs", "-o", folder)
        self.assertTrue(Path(*ask("--variable=schemadir"), "replicate.fbs").is_file())
        rpaths = [f"-Wl,-rpath,{option[2:]}" for option in ask("--libs-only-L")]
        run(os.environ["CXX"], *shlex.split(os.environ["CXXFLAGS"]), "-std=c++20", "-I.", self.game / "main.cpp",
            "-o", "game", *ask("--cflags", "--libs"), *rpaths, cwd=folder)
        self.assert_plays(folder / "game")
        self.assert_links(folder / "game", shared)
        run(os.environ["CC"], *shlex.split(os.environ["CFLAGS"]), self.game / "main.c",
            "-o", "c_game", *ask("--cflags", "--libs", "--static"), *rpaths, cwd=folder)
        self.assert_plays_in_c(folder / "c_game")
