"""Builds the library for WebAssembly, and the npm package around it. Call it through ./dev web."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from platform_setup import HOME, ROOT, configure, run, set_up

CORES = str(os.cpu_count() or 1)
FOLDER = HOME / "web"
BUILD = FOLDER / "build"
PACKAGE_SOURCE = ROOT / "libreplicate" / "bindings" / "js"
# The licences of what is linked into the module. Boost's asks for no notice in compiled code.
LICENCES = {"emscripten": "emscripten/LICENSE", "musl": "emscripten/system/lib/libc/musl/COPYRIGHT",
            "llvm": "emscripten/system/lib/libcxx/LICENSE.TXT", "flatbuffers": "sources/flatbuffers/LICENSE.txt",
            "fmt": "sources/fmtlib/LICENSE.rst", "libsodium": "sources/libsodium/LICENSE"}


def build_module() -> None:
    """Builds the library and the module, and puts the module where the package's own build takes it from."""
    set_up("web")
    configure(FOLDER, ROOT, BUILD, "-DCMAKE_BUILD_TYPE=MinSizeRel", "-DREPLICATE_WERROR=ON",
              "-DCMAKE_CXX_FLAGS_MINSIZEREL=-Oz -DNDEBUG -fno-rtti -flto",
              # The linker still optimises our objects together, but Emscripten builds no second set of its libraries.
              "-DCMAKE_EXE_LINKER_FLAGS_MINSIZEREL=-fno-lto")
    run("cmake", "--build", BUILD, "--parallel", CORES, "--target", "replicate_wasm")
    target = PACKAGE_SOURCE / "wasm"
    (target / "licenses").mkdir(parents=True, exist_ok=True)
    for suffix in ("js", "wasm"):
        shutil.copy(BUILD / "bin" / f"replicate_wasm.{suffix}", target)
    for name, path in LICENCES.items():
        shutil.copy(FOLDER / path, target / "licenses" / f"{name}.txt")


def build_package() -> Path:
    """Returns the tarball that `npm pack` makes."""
    build_module()
    for older in FOLDER.glob("*.tgz"):
        older.unlink()
    run("npm", "run", "--silent", "build", cwd=PACKAGE_SOURCE)
    packed = subprocess.check_output(["npm", "pack", "--silent", "--pack-destination", str(FOLDER)],
                                     cwd=PACKAGE_SOURCE, text=True)
    return FOLDER / packed.strip()


def build_game(source: Path, generator: Path) -> Path:
    """Installs the library beside its dependencies, and builds a CMake project against it. Returns its build folder."""
    subprocess.run(["cmake", "--install", BUILD, "--prefix", FOLDER / "prefix"], check=True, stdout=subprocess.DEVNULL)
    built = FOLDER / "tests"
    configure(FOLDER, source, built, f"-DREPLICATE_GENERATOR={generator}")
    run("cmake", "--build", built, "--parallel", CORES)
    return built


if __name__ == "__main__":
    try:
        print(build_package())
    except subprocess.CalledProcessError as error:
        sys.exit(f"This failed: {' '.join(map(str, error.cmd))}")
