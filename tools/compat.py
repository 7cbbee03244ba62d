"""Builds past releases from this repository's history, and tests today's build with each. Call it through ./dev compat.

A release's source and build stay in build-compat/RELEASE/, so each is compiled once.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "test" / "compatibility"
# The server brings the library, the generator and the Cubes module with it.
TARGETS = ["replicate-server", "replicate-client", "lockstep"]
RELEASE_OPTIONS = [
    "-DREPLICATE_BUILD_TESTS=OFF",
    "-DREPLICATE_WERROR=OFF",  # Released code cannot be mended for a later compiler's warnings.
    "-DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON",
    "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON",  # The programs find their library after the checkout has moved.
]


class Release(NamedTuple):
    name: str
    commit: str

    @property
    def folder(self) -> Path:
        return ROOT / "build-compat" / self.name

    @property
    def stamp(self) -> Path:
        """Says what was built and how. It is written last, so a build that was interrupted has none."""
        return self.folder / "built"

    @property
    def recipe(self) -> str:
        return " ".join([self.commit, *RELEASE_OPTIONS, *TARGETS])

    def is_built(self) -> bool:
        return self.stamp.exists() and self.stamp.read_text() == self.recipe


def listed_releases() -> list[Release]:
    lines = [line.partition("#")[0].split() for line in (TESTS / "releases.txt").read_text().splitlines()]
    return [Release(*words) for words in lines if words]


def ask_git(*arguments: str) -> str:
    """What git prints, or nothing if it fails."""
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout.strip()


def require_commit(release: Release) -> None:
    if ask_git("rev-parse", "--verify", "--quiet", release.commit + "^{commit}"):
        return
    if not (ROOT / ".git").exists():
        cause = "this copy has no history, as when it comes from a source tarball. Run the command in a git clone."
    elif ask_git("rev-parse", "--is-shallow-repository") == "true":
        cause = "this clone is shallow. Get the rest with: git fetch --unshallow"
    else:
        cause = f"git does not find it. To see why: git show --no-patch {release.commit}"
    sys.exit(f"compat: release {release.name} is built from commit {release.commit[:7]}, and {cause}")


def build(release: Release) -> None:
    print(f"Building release {release.name} in {release.folder}", flush=True)
    if release.folder.exists():
        shutil.rmtree(release.folder)
    release.folder.mkdir(parents=True)
    archive = subprocess.run(["git", "archive", release.commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x"], input=archive, cwd=release.folder, check=True)
    launcher = "-DCMAKE_CXX_COMPILER_LAUNCHER=" + (shutil.which("ccache") or "")
    for arguments in ([*RELEASE_OPTIONS, launcher, "--preset", "default"],
                      ["--build", "build", "--parallel", str(os.cpu_count() or 1), "--target", *TARGETS]):
        subprocess.run(["cmake", *arguments], cwd=release.folder, check=True)
    release.stamp.write_text(release.recipe)


def passes(release: Release, patterns: list[str]) -> bool:
    print(f"Testing today's build with release {release.name}", flush=True)
    variables = {
        "PYTHONPATH": ROOT / "test" / "system" / "programs",
        "REPLICATE_BIN": ROOT / "build" / "bin",
        "REPLICATE_TEST_MODULES": ROOT / "build" / "test" / "system" / "programs",
        "REPLICATE_RELEASE_SOURCE": release.folder,
    }
    command = [sys.executable, "-B", "-m", "unittest", "--verbose", "test_mixed", *(f"-k{word}" for word in patterns)]
    environment = os.environ | {name: str(path) for name, path in variables.items()}
    return subprocess.run(command, cwd=TESTS, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev compat", description="Tests today's programs with each release's.")
    parser.add_argument("-k", dest="patterns", metavar="TEXT", action="append", default=[],
                        help="run only the tests whose names have this text; repeatable")
    patterns = parser.parse_args().patterns
    releases = listed_releases()
    missing = [release for release in releases if not release.is_built()]
    for release in missing:
        require_commit(release)
    try:
        subprocess.run([ROOT / "dev", "build", *TARGETS, "film_test", "patched_cubes"], check=True)
        for release in missing:
            build(release)
    except subprocess.CalledProcessError as error:
        sys.exit(f"compat: this failed: {' '.join(map(str, error.cmd))}")
    failed = [release.name for release in releases if not passes(release, patterns)]
    print(f"Compatibility failed with release {', '.join(failed)}." if failed else "Compatibility passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
