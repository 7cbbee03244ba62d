"""Runs clang-tidy on the sources of the build, and remembers which were clean.

Much of its time goes on parsing headers, so a target's sources are checked as one file where they compile as one.
"""

import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "replicate-lint"
# Warnings are the compiler's job, and joined sources would raise some that are not there.
# The static analyser follows each function for 30,000 steps. Its own 225,000 take several times as long.
TIDY = ["clang-tidy-22", "--quiet",
        *(f"--extra-arg={word}" for word in ("-w", "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000"))]


@dataclass
class Unit:
    """One source, as the build compiles it."""

    source: Path
    target: str
    flags: list[str]
    inputs: set[Path]

    def settings(self) -> list[Path]:
        """The .clang-tidy files that apply to the source, the nearest first."""
        folders = [folder for folder in self.source.parents if folder.is_relative_to(ROOT)]
        return [folder / ".clang-tidy" for folder in folders if (folder / ".clang-tidy").exists()]

    def batch_key(self) -> str:
        return " ".join([self.target, self.source.suffix, str(self.settings()[0]), *self.flags])


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def in_build(name: str) -> Path:
    return (BUILD / name).resolve()


def read_units() -> list[Unit]:
    inputs: dict[str, set[Path]] = {}
    for record in output_of("ninja", "-C", str(BUILD), "-t", "deps").strip().split("\n\n"):
        head, *names = record.splitlines()
        inputs[head.partition(": #deps")[0]] = {in_build(name.strip()) for name in names}

    units: list[Unit] = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = in_build(entry["file"])
        _, *flags, _, built, _, _ = shlex.split(entry["command"])  # Ends in: -o BUILT -c SOURCE
        sources = [source]
        if source.parent.name == "Unity":
            sources = [in_build(name) for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE)]
        read = inputs.get(built, set()) - ({source} if source.parent.name == "Unity" else set())
        target = built.partition(".dir/")[0]
        units += [Unit(each, target, flags, read) for each in sources if not each.is_relative_to(BUILD)]
    return list({unit.source: unit for unit in units}.values())


def units_for(files: list[Path]) -> list[Unit]:
    """Each source's own unit, and for a header that none of those includes, those of the lightest target that does."""
    units = read_units()
    chosen = [unit for unit in units if unit.source in files]
    for header in (path for path in files if path.suffix == ".h"):
        users = [unit for unit in units if header in unit.inputs]
        if users and not any(header in unit.inputs for unit in chosen):
            lightest = min(users, key=lambda unit: len(unit.inputs))
            chosen += [unit for unit in users if unit.inputs == lightest.inputs]
    return chosen


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes() if path.exists() else b"").digest()


@functools.cache
def version() -> str:
    return output_of(TIDY[0], "--version").splitlines()[0]


def stamp_of(unit: Unit) -> Path:
    """Names the file that marks a unit as clean, after everything that could change the verdict."""
    key = hashlib.sha256(" ".join([version(), *TIDY, str(unit.source), *unit.flags]).replace(str(ROOT), "").encode())
    for content in [*map(digest, unit.settings()), *sorted(map(digest, unit.inputs))]:
        key.update(content)
    return CACHE / key.hexdigest()


def run(units: list[Unit]) -> subprocess.CompletedProcess[str]:
    first = units[0]
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        # The static analyser looks into included sources only from a file with such a name.
        joined = Path(folder) / f"UnifiedSource{first.source.suffix}"
        joined.write_text("".join(f'#include "{unit.source}"  // NOLINT\n' for unit in units))
        options = [f"--config-file={first.settings()[0]}", str(joined), "--", *first.flags]
        return subprocess.run([*TIDY, *options], cwd=BUILD, capture_output=True, text=True)


def clashing(units: list[Unit], result: subprocess.CompletedProcess[str]) -> list[Unit]:
    """The units that do not compile after those before them, as when two have a private function of one name."""
    if len(units) == 1:
        return []
    names = set(re.findall(r"^(\S+?):\d+:\d+: error: .*\[clang-diagnostic", result.stdout, re.MULTILINE))
    named = [unit for unit in units[1:] if str(unit.source) in names]
    return named or (units[len(units) // 2:] if names else [])


def check_target(units: list[Unit]) -> bool:
    later: list[Unit] = []
    while apart := clashing(units, result := run(units)):
        later += apart
        units = [unit for unit in units if unit not in apart]
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    for unit in units:
        if result.returncode == 0 and unit.inputs:
            stamp_of(unit).touch()
    return (not later or check_target(later)) and result.returncode == 0


def tidy(files: list[Path]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    units = units_for(files)
    due = sorted((unit for unit in units if not stamp_of(unit).exists()), key=Unit.batch_key)
    print(f"clang-tidy: {len(due)} to check, {len(units) - len(due)} unchanged", flush=True)
    # Largest first, so that no core idles at the end.
    targets = sorted((list(batch) for _, batch in itertools.groupby(due, Unit.batch_key)), key=len, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check_target, targets)))
