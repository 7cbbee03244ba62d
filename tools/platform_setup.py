"""Makes the folder from which a platform is built: its dependencies, its toolchain file and its script `run`.

Packages are unpacked in that folder and never installed, since they would replace the machine's own.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Callable, Iterator, Union

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / "build-platforms"
TESTS = ROOT / "test" / "platforms"
WINE = Path("/usr/lib/wine")
ARM_PACKAGES = ["libenet7", "libenet-dev", "libsodium23", "libsodium-dev", "libfmt9", "libfmt-dev", "libflatbuffers2",
                "libflatbuffers-dev", "libboost-program-options1.81.0", "libboost-program-options1.81-dev",
                "libgtest-dev", "libgmock-dev"]
LIBCXX_PACKAGES = ["libc++-16-dev", "libc++1-16", "libc++abi-16-dev", "libc++abi1-16", "libunwind-16",
                   "libunwind-16-dev"]
# What to take from each source package. Boost's is large, and only one of its libraries is needed.
SOURCE_PACKAGES = {"flatbuffers": "*", "fmtlib": "*", "googletest": "*", "boost1.81": "*/libs/program_options/src"}
WEB_SOURCE_PACKAGES = ["flatbuffers", "fmtlib", "libsodium"]
# The conda environments that ./dev makes for the web.
EMSCRIPTEN = ROOT / "build-tools" / "emscripten"
BINARYEN = ROOT / "build-tools" / "binaryen"

Word = Union[str, Path]


def run(*command: Word, cwd: Path = ROOT) -> None:
    subprocess.run(command, cwd=cwd, check=True)


def configure(folder: Path, source: Path, build: Path, *options: str) -> None:
    """Runs CMake with the toolchain file of the platform in `folder`."""
    # With the base folder, two builds for one platform share the objects that are the same in both.
    launcher = f"env;CCACHE_BASEDIR={folder};ccache"
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", "--toolchain", folder / "toolchain.cmake",
        "--log-level=WARNING", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}", *options)


def once(stamp: Path, recipe: str, make: Callable[[], None]) -> None:
    """Calls `make` unless it has finished before with the same recipe."""
    if not stamp.exists() or stamp.read_text() != recipe:
        make()
        stamp.write_text(recipe)


def apt_get(*arguments: str, cwd: Path) -> None:
    """Runs apt-get on lists of its own, which have Debian's sources and Arm packages as well."""
    folder = HOME / "apt"
    settings = {"Dir::Etc::SourceList": os.devnull, "Dir::Etc::SourceParts": folder / "parts",
                "Dir::State::Lists": folder / "lists", "Dir::Cache": folder / "cache", "APT::Sandbox::User": "root",
                "APT::Architectures": "amd64,arm64"}
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    for part in ("parts", "lists/partial", "cache/archives/partial"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    # The mirrors are those from which this machine takes Debian's packages.
    mirrors = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) main", "Origin: Debian"], text=True)
    lines = [f"{kind} {mirror}\n" for mirror in sorted(set(mirrors.splitlines())) for kind in ("deb", "deb-src")]
    (folder / "parts" / "debian.list").write_text("".join(lines))
    run(*command, "update")
    run(*command, *arguments, cwd=cwd)


def unpack_packages(packages: list[str], prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=HOME) as downloads:
        apt_get("download", *packages, cwd=Path(downloads))
        for package in Path(downloads).iterdir():
            run("dpkg-deb", "--extract", package, prefix)


def unpack_sources(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=HOME) as downloads:
        apt_get("source", "--download-only", *SOURCE_PACKAGES, cwd=Path(downloads))
        for name, members in SOURCE_PACKAGES.items():
            [archive] = [path for path in Path(downloads).iterdir()
                         if re.fullmatch(re.escape(name) + r"_.*\.orig\.tar\.\w+", path.name)]
            (folder / name).mkdir(parents=True, exist_ok=True)
            run("tar", "-xf", archive, "-C", folder / name, "--strip-components=1", "--wildcards", members)


def link_boost_headers(include: Path) -> None:
    """A cross compiler must not see all of /usr/include, which has the headers of this machine's C library."""
    include.mkdir(parents=True, exist_ok=True)
    (include / "boost").symlink_to("/usr/include/boost")


def build_cxx_libraries(folder: Path) -> None:
    sources = HOME / "sources"
    once(sources / "complete", repr(SOURCE_PACKAGES), lambda: unpack_sources(sources))
    install_dependencies(folder, TESTS / "dependencies", sources)


def install_dependencies(folder: Path, project: Path, sources: Path) -> None:
    link_boost_headers(folder / "prefix" / "include")
    with tempfile.TemporaryDirectory(dir=folder) as build:
        configure(folder, project, Path(build), "-DCMAKE_BUILD_TYPE=None", f"-DSOURCES={sources}",
                  f"-DCMAKE_INSTALL_PREFIX={folder / 'prefix'}", "-DCMAKE_INSTALL_MESSAGE=NEVER", "-Wno-dev")
        run("cmake", "--build", build, "--target", "install")


def write_runner(folder: Path, variables: dict[str, Word], *emulator: Word) -> None:
    words = [f"{name}={value}" for name, value in variables.items()] + [str(word) for word in emulator]
    (folder / "run").write_text(f'#!/bin/sh\nexec env {shlex.join(words)} "$@"\n')
    (folder / "run").chmod(0o755)


def set_up_windows(folder: Path) -> None:
    prefix = folder / "prefix"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        environment = Path(scratch) / "sodium"
        run(os.environ.get("CONDA_TOOL", "micromamba"), "create", "--yes", "--quiet", "--prefix", environment,
            "--platform", "win-64", "--override-channels", "--channel", "conda-forge", "--no-deps", "libsodium=1.0.20")
        shutil.copytree(environment / "Library", prefix, dirs_exist_ok=True)
    # MinGW links straight against a DLL, and cannot use the static library that Microsoft's compiler made.
    for library in (prefix / "lib").glob("*.lib"):
        library.unlink()
    shutil.copy(prefix / "bin" / "libsodium.dll", prefix / "lib" / "libsodium.dll.a")
    for runtime in ("libstdc++-6.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"):
        path = subprocess.check_output(["x86_64-w64-mingw32-g++-posix", f"-print-file-name={runtime}"], text=True)
        (prefix / "bin" / runtime).symlink_to(Path(path.strip()).resolve())
    build_cxx_libraries(folder)
    write_runner(folder, {"WINEPREFIX": folder / "wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=",
                          "WINEPATH": prefix / "bin", "LC_ALL": "C.UTF-8"}, WINE / "wine64")
    (folder / "wine").mkdir()


@contextlib.contextmanager
def wine_running(folder: Path) -> Iterator[None]:
    """Keeps wine's server and services up, which would otherwise start and stop with each program."""
    server: list[Word] = ["env", f"WINEPREFIX={folder / 'wine'}", WINE / "wineserver64"]
    subprocess.run([*server, "--kill"])  # An interrupted run may have left the one for this prefix.
    run(*server, "--persistent")
    try:
        # The services outlive this command, and would hold a pipe open.
        subprocess.run([folder / "run", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run([*server, "--kill"])


def set_up_arm64(folder: Path) -> None:
    prefix = folder / "prefix"
    unpack_packages([f"{package}:arm64" for package in ARM_PACKAGES], prefix)
    link_boost_headers(prefix / "usr" / "include")
    write_runner(folder, {}, "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E",
                 f"LD_LIBRARY_PATH={prefix / 'usr' / 'lib' / 'aarch64-linux-gnu'}")


def set_up_libcxx(folder: Path) -> None:
    unpack_packages(LIBCXX_PACKAGES, folder / "prefix")
    build_cxx_libraries(folder)
    write_runner(folder, {})


def set_up_web(folder: Path) -> None:
    compiler = (EMSCRIPTEN / "bin" / "emcc").resolve().parent
    (folder / "emscripten").symlink_to(compiler)
    # The Binaryen that comes with conda-forge's Emscripten is too old to link with -Os or -Oz.
    settings = compiler / ".emscripten"
    settings.write_text(re.sub(r"(?m)^BINARYEN_ROOT = .*", lambda _: f"BINARYEN_ROOT = {str(BINARYEN)!r}",
                               settings.read_text()))
    write_runner(folder, {}, "node")
    sources = folder / "sources"
    sources.mkdir()
    apt_get("source", "--download-only", *WEB_SOURCE_PACKAGES, cwd=sources)
    for name in WEB_SOURCE_PACKAGES:
        # This applies Debian's patches, which include security fixes.
        run("dpkg-source", "-q", "--no-check", "--extract", *sources.glob(f"{name}_*.dsc"), name, cwd=sources)
    install_dependencies(folder, TESTS / "dependencies" / "web", sources)


SET_UP = {"windows": set_up_windows, "arm64": set_up_arm64, "libc++": set_up_libcxx, "web": set_up_web}


def set_up(platform: str) -> Path:
    """Returns the platform's folder. It is made afresh when the way to make it has changed, or it has moved."""
    folder = HOME / platform
    toolchain = TESTS / "toolchains" / f"{platform}.cmake"

    def make() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "prefix").mkdir(parents=True)
        shutil.copy(toolchain, folder / "toolchain.cmake")
        SET_UP[platform](folder)

    inputs = [toolchain, *sorted((TESTS / "dependencies").rglob("CMakeLists.txt")), Path(__file__)]
    once(folder / "complete", "".join([str(folder), *(path.read_text() for path in inputs)]), make)
    return folder
