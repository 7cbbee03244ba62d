"""Builds and tests Replicate for other platforms, languages and package managers. Call it through ./dev platforms.

Each platform is built in build-platforms/NAME/. What it writes is compared with what the programs in build/ write.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import web_build
from platform_setup import ROOT, TESTS, Word, configure, run, set_up, wine_running

NATIVE = ROOT / "build"
NATIVE_VARIABLES: dict[str, Word] = {"REPLICATE_BIN": NATIVE / "bin",
                                     "REPLICATE_TEST_MODULES": NATIVE / "test" / "system" / "programs"}
CORES = os.cpu_count() or 1
RELEASES = sorted(path.name for path in (ROOT / "test" / "compatibility").glob("[0-9]*"))
# What test_same_output.py runs.
COMPARED = ["replicate-gen", "transcript", *(f"frozen_wire_{release}" for release in RELEASES)]
PROGRAMS = ["replicate-server", "replicate-client"]
# The GoogleTest programs that every platform runs.
SUITES = ["scenario_test", "property_test", "link_test", "saves_test", "film_test"]
SHARDS = 2
SEEDS = 14  # For the property test.
# This compiles sooner than -O3, and the tests run and link far sooner than at -O0.
LIGHTLY_OPTIMISED = "-DCMAKE_CXX_FLAGS_RELEASE=-O1"


@dataclass
class Platform:
    """What a platform has beyond that which all have: files of test/platforms, targets, and options for CMake."""

    tests: list[str]
    targets: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)


PLATFORMS = {
    "windows": Platform(["test_windows*.py"], ["windows_tests", "headers_after_windows"],
                        ["-DREPLICATE_ENET=OFF", LIGHTLY_OPTIMISED]),
    "arm64": Platform(["test_udp.py", "test_cross_compiling.py"]),
    "libc++": Platform(["test_udp.py"], options=[LIGHTLY_OPTIMISED]),
}


@dataclass
class Test:
    name: str
    command: list[Word]
    folder: Path
    variables: dict[str, Word]

    def passes(self) -> bool:
        """Prints one line if the test passes, and all of its output if not."""
        variables = {name: str(value) for name, value in self.variables.items()}
        result = subprocess.run(["timeout", "1200", *self.command], cwd=self.folder, env=os.environ | variables,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                errors="replace")
        counts = re.findall(r"^(?:\[  PASSED  \]|Ran|# pass) ([1-9]\d*)(?: test|$)", result.stdout, re.MULTILINE)
        passed = result.returncode == 0 and bool(counts)
        print(f"{self.name}: {counts[-1]} passed" if passed else f"{result.stdout}\n{self.name}: FAILED", flush=True)
        return passed


def python_tests(folder: Path, patterns: list[str], **variables: Word) -> list[Test]:
    variables |= NATIVE_VARIABLES | {"PYTHONPATH": ROOT / "test" / "system" / "programs"}
    return [Test(path.name, [sys.executable, "-B", "-m", "unittest", "--verbose", path.stem], folder, variables)
            for pattern in patterns for path in sorted(folder.glob(pattern))]


def all_pass(tests: list[Test]) -> bool:
    with ThreadPoolExecutor(CORES) as pool:
        return all(list(pool.map(Test.passes, tests)))


def build(folder: Path, name: str, options: list[str], targets: list[str]) -> Path:
    configure(folder, ROOT, folder / name, "-DREPLICATE_WERROR=ON", "-DREPLICATE_BUILD_TESTS=ON",
              "-DCMAKE_LINK_DEPENDS_NO_SHARED=ON", "-DREPLICATE_WEB=OFF", *options)
    run("cmake", "--build", folder / name, "--parallel", str(CORES), "--target", *targets)
    return folder / name


def suite_tests(folder: Path, built: Path) -> list[Test]:
    """Each GoogleTest program runs in shards, since under an emulator one of them takes longer than all the rest."""
    programs = {path.name.removesuffix(".exe"): path for path in (built / "test" / "bin").iterdir()}
    return [Test(f"{suite}, shard {shard + 1} of {SHARDS}", [folder / "run", programs[suite], "--gtest_brief=1"], built,
                 {"GTEST_TOTAL_SHARDS": str(SHARDS), "GTEST_SHARD_INDEX": str(shard), "REPLICATE_SEEDS": str(SEEDS)})
            for suite in SUITES for shard in range(SHARDS)]


def check_platform(name: str) -> bool:
    platform = PLATFORMS[name]
    folder = set_up(name)
    programs = [*COMPARED, *PROGRAMS, *platform.targets]
    variables: dict[str, Word] = {"PLATFORM_RUN": folder / "run"}
    if name == "windows":
        # The programs test the DLL. The suites test the static library, since they cannot count a DLL's allocations.
        variables["PLATFORM_BUILD"] = build(folder, "build", platform.options, programs)
        built = build(folder, "static", [*platform.options, "-DBUILD_SHARED_LIBS=OFF"], ["windows_tests", *SUITES])
        variables["PLATFORM_STATIC_BUILD"] = built
    else:
        variables["PLATFORM_BUILD"] = built = build(folder, "build", platform.options, programs + SUITES)

    tests = suite_tests(folder, built)
    tests += python_tests(TESTS, ["test_same_output.py", *platform.tests], **variables)
    with wine_running(folder) if name == "windows" else contextlib.nullcontext():
        return all_pass(tests)


def check_web() -> bool:
    """The library is built once, for the npm package. The C++ tests link an installed copy of that build."""
    folder, tests = web_build.FOLDER, ROOT / "test" / "web"
    package = web_build.build_package()
    built = web_build.build_game(tests / "cpp", NATIVE / "bin" / "replicate-gen")
    variables: dict[str, Word] = {
        "PLATFORM_BUILD": built, "PLATFORM_RUN": folder / "run", "EMCC": folder / "emscripten" / "emcc",
        "REPLICATE_NATIVE": NATIVE, "REPLICATE_JS": web_build.PACKAGE_SOURCE, "REPLICATE_NPM_PACKAGE": package,
        "REPLICATE_TEST_WASM": built / "values" / "values_wasm.js"}
    in_python = python_tests(tests, ["test_*.py"], **variables)
    in_python += python_tests(TESTS, ["test_same_output.py"], **variables)
    in_node = [Test(path.name, ["node", "--test-reporter=tap", path], tests, NATIVE_VARIABLES | variables)
               for path in sorted(tests.rglob("*.test.js")) if "node_modules" not in path.parts]
    return all_pass(in_python + in_node)


def main() -> int:
    parts: dict[str, Callable[[], bool]] = {
        "web": check_web,
        "csharp": lambda: all_pass(python_tests(ROOT / "test" / "csharp", ["test_*.py"])),
        # The second reuses the objects that the first has compiled, so they run in turn.
        "packages": lambda: all([test.passes() for test in python_tests(TESTS, ["test_conan.py", "test_vcpkg.py"])]),
    }
    parser = argparse.ArgumentParser(prog="./dev platforms", description=__doc__.partition(".")[0])
    parser.add_argument("parts", nargs="+", choices=[*PLATFORMS, *parts])
    arguments = parser.parse_args()

    results = []
    for part in arguments.parts:
        print(f"== {part}", flush=True)
        start = time.monotonic()
        try:
            passed = parts[part]() if part in parts else check_platform(part)
        except subprocess.CalledProcessError as error:
            print(f"This failed: {' '.join(map(str, error.cmd))}")
            passed = False
        results.append((part, passed, time.monotonic() - start))
    for part, passed, seconds in results:
        print(f"{part}: {'passed' if passed else 'FAILED'} in {seconds:.0f} s")
    return 0 if all(passed for _, passed, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
