"""A game builds Replicate as a part of itself.

All the tests build in one folder and without optimisation, so each source is compiled once. They pass in any order, but
those without the programs come first: Ninja forgets what it knew of targets that go away. The game asks
for fast math throughout, which Replicate must undo for its own sources.
"""

import os
import re
import shutil
from pathlib import Path

from outside import CMAKE, SOURCE, Outside, run

# What looking for a language or for one of our dependencies leaves in a cache.
EXPECTED_ENTRIES = re.compile(
    r"replicate_|REPLICATE_|_?Boost_|boost_|ENet_|FlatBuffers_|fmt_|Sodium_|FIND_PACKAGE_MESSAGE_"
    r"|CMAKE_HAVE_|THREADS_|CMAKE_CXX_(COMPILER|FLAGS)")

# Where the game is, and what it was configured with.
OF_THE_GAME = {
    "CMAKE_CACHEFILE_DIR", "CMAKE_FIND_PACKAGE_REDIRECTS_DIR", "CMAKE_HOME_DIRECTORY", "CMAKE_NUMBER_OF_MAKEFILES",
    "CMAKE_PREFIX_PATH", "game_BINARY_DIR", "game_SOURCE_DIR", "FAST_MATH", "FROM", "LANGUAGE", "WAY"}

# What fast_math.cpp prints. The bits are those of 1234.5 and 7.25, and of the least float and 0.14.
WITH_STRICT_MATH = """\
honest: 449a5000 40e80000
delicate: 1 3e0f5c29
exact NaN: dropped
exact infinity: dropped
rounded NaN: dropped
"""


def read_cache(build):
    return dict(re.findall(r"^(\w[^:\n]*):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE))


def not_source(folder, names):
    return [name for name in names
            if name in (".git", "node_modules", "__pycache__") or Path(folder, name, "CMakeCache.txt").exists()
            or (Path(folder) == SOURCE and name.startswith("build"))]


class Source(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # A repository of the files as they are now: the checkout may have work that is not committed, or no .git.
        repository = cls.scratch / "repository"
        shutil.copytree(SOURCE, repository, symlinks=True, ignore=not_source)
        for command in ("init", "add --all", "commit --message snapshot", "tag snapshot"):
            run("git", "-c", "user.name=test", "-c", "user.email=", *command.split(), cwd=repository,
                GIT_CONFIG_GLOBAL="/dev/null", GIT_CONFIG_NOSYSTEM=1)
        cls.fetched = {"WAY": "FetchContent", "FROM": repository.as_uri()}
        cls.beside = {"WAY": "add_subdirectory", "FROM": cls.build / "_deps" / "replicate-src"}
        cls().configure(LANGUAGE="C", **cls.fetched)

    def configure(self, prefix=None, flag="-ffast-math", **options):
        super().configure(prefix, FAST_MATH="ON", CMAKE_CXX_FLAGS=f"{os.environ['CXXFLAGS']} {flag}", **options)

    def check_cmake_game(self, shared, **options):
        super().check_cmake_game(shared, **options)
        self.assertEqual(run(self.build / "fast_math"), WITH_STRICT_MATH)

    def compiled(self):
        """The command for each source that a full build compiles."""
        commands = run(read_cache(self.build)["CMAKE_MAKE_PROGRAM"], "-C", self.build, "-t", "commands", "all")
        return {Path(line.split()[-1]): line for line in commands.splitlines() if " -c " in line}

    def macros(self, command):
        """Those that the compiler defines with the options of a command. Compiling would take far longer."""
        options = [word for word in command.split() if word.startswith(("-f", "-O"))]
        return dict(re.findall(r"#define (\w+) (.*)", run(os.environ["CXX"], *options, "-dM", "-E", "-xc++", "-")))

    def assert_builds_only(self, *folders):
        commands = self.compiled()
        found = {re.sub(r".*/replicate-(?:src|build)/([^/]+).*", r"\1", str(source)) for source in commands
                 if source.parent != self.game}
        self.assertEqual(found, set(folders))
        ours = re.compile(r" (-W\S+|-ffp-contract=off|-fno-\S+|-fvisibility\S+|-DREPLICATE\S+|-I\S+/libreplicate/src)")
        inherited = set(ours.findall(" " + read_cache(self.build)["CMAKE_CXX_FLAGS"]))
        self.assertEqual(set(ours.findall(commands[self.game / "main.cpp"])), inherited)

    def check_with_server(self, shared, **options):
        self.check_cmake_game(shared, BUILD_SHARED_LIBS=shared, REPLICATE_BUILD_PROGRAMS="ON", **options)
        self.assert_serves_the_module()

    def test_by_default_a_game_gets_a_static_library_and_nothing_else(self):
        self.check_cmake_game(False, **self.fetched)
        self.assert_builds_only("libreplicate")
        self.assertIn("Total Tests: 0", run(CMAKE.with_name("ctest"), "-N", cwd=self.build))
        prefix = self.new_folder()
        run(CMAKE, "--install", self.build, "--prefix", prefix)
        self.assertEqual(list(prefix.iterdir()), [])

    def test_by_default_the_games_cache_keeps_its_settings(self):
        empty = self.new_folder()
        self.configure(LANGUAGE="C", **self.beside)
        after = read_cache(self.build)
        (empty / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.16)\nproject(game C)\n")
        run(CMAKE, "-Werror=dev", "-G", "Ninja", "-S", empty, "-B", empty / "build")
        before = read_cache(empty / "build")
        differing = {name for name in after if after[name] != before.get(name) and not EXPECTED_ENTRIES.match(name)}
        self.assertEqual(differing - OF_THE_GAME, set())

    def test_by_default_a_game_that_builds_for_speed_keeps_its_options_to_itself(self):
        self.build = self.new_folder()
        self.configure(LANGUAGE="CXX", flag="-Ofast", CMAKE_INTERPROCEDURAL_OPTIMIZATION="ON", **self.beside)
        commands = {source.name: command for source, command in self.compiled().items()}
        self.assertIn("__FAST_MATH__", self.macros(commands["fast_math.cpp"]))
        ours = self.macros(commands["encoding.cpp"])
        self.assertEqual([name for name in ours if re.match("__(FAST|FINITE|ASSOCIATIVE|RECIPROCAL)_MATH", name)
                          and ours[name] != "0"], [])
        self.assertEqual(re.findall(r"-ffp-contract=(\w+)", commands["encoding.cpp"])[-1], "off")
        if "__clang__" not in ours:
            self.assertEqual(re.findall(r"-f(?:no-)?lto", commands["encoding.cpp"])[-1], "-fno-lto")

    def test_a_build_by_other_means_is_told_to_leave_out_fast_math(self):
        for option in ("-ffast-math", "-Ofast", "-ffinite-math-only"):
            with self.subTest(option), self.assertRaisesRegex(AssertionError, "Fast math breaks Replicate's checks"):
                run(os.environ["CXX"], "-std=c++20", option, "-E", SOURCE / "libreplicate/src/base/finite.h")

    def test_a_nan_is_never_looked_for_with_a_function_that_the_game_may_replace(self):
        """src/base/finite.h has the reason. fast_math.cpp cannot reach every such check."""
        sources = [path for path in (SOURCE / "libreplicate").rglob("*") if path.suffix in (".h", ".cpp")]
        uses = re.compile(r"\b(isfinite|isnan|isinf|isnormal|fpclassify)\(")
        self.assertEqual([path.name for path in sources if uses.search(path.read_text("utf-8"))], [])

    def test_c_alone_with_a_shared_library(self):
        self.check_cmake_game_in_c(True, BUILD_SHARED_LIBS="ON", **self.beside)

    def test_c_alone_with_a_static_library(self):
        self.check_cmake_game_in_c(False, **self.beside)

    def test_fetch_content_shared(self):
        self.check_with_server(True, **self.fetched)
        self.assert_builds_only("libreplicate", "cli", "client", "server")

    def test_fetch_content_static(self):
        self.check_with_server(False, **self.fetched)

    def test_subdirectory_shared(self):
        self.check_with_server(True, **self.beside)

    def test_subdirectory_static_and_then_installed(self):
        self.check_with_server(False, REPLICATE_INSTALL="ON", REPLICATE_WEB="ON", **self.beside)
        prefix = self.scratch / "static"
        run(CMAKE, f"-DBUILD={self.build}", f"-DPREFIX={prefix}", "-P", Path(__file__).with_name("install.cmake"))
        self.assert_runs_cubes(prefix / "bin" / "replicate-server")
        self.build = self.new_folder()
        self.check_find_package(prefix, shared=False)
        self.check_pkg_config(prefix, shared=False)
