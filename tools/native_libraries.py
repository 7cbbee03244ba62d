"""Takes the library and the generator from an installed Replicate, with the libraries that a player's machine lacks.

A player has the system's C and C++ runtimes, but not ENet, libsodium, fmt or FlatBuffers. Those that a binary loads are
copied beside it. Windows looks there by itself, and a Linux binary is edited so that it does too.
"""

import re
import shutil
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from csharp import ROOT, Failure

# The runtime identifiers of .NET, by the number that a binary's header has for its processor.
ELF_MACHINES = {40: "linux-arm", 62: "linux-x64", 183: "linux-arm64"}
PE_MACHINES = {0x14C: "win-x86", 0x8664: "win-x64", 0xAA64: "win-arm64"}
SYSTEM_LIBRARY = re.compile(
    r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so\.\d+"
    r"|(api-ms-win-.*|advapi32|bcrypt|iphlpapi|kernel32|msvcrt|mswsock|ole32|shell32|ucrtbase|user32|winmm|ws2_32"
    r"|vcruntime140(_1)?|msvcp140.*(?<!d))\.dll", re.IGNORECASE)
# A part of the error that rep_udp gives in a build without ENet.
WITHOUT_ENET = b"REPLICATE_ENET off"


def platform_of(binary: Path) -> Optional[str]:
    with binary.open("rb") as file:
        head = file.read(4096).ljust(4096, b"\0")
    if head.startswith(b"\x7fELF"):
        return ELF_MACHINES.get(struct.unpack_from("<H", head, 18)[0])
    start = struct.unpack_from("<I", head, 60)[0]
    if head.startswith(b"MZ") and head[start:start + 4] == b"PE\0\0":
        return PE_MACHINES.get(int.from_bytes(head[start + 4:start + 6], "little"))
    return None


def run(*command: object) -> str:
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        raise Failure(f"{words[0]} is not on the PATH")
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def imports_of(binary: Path) -> list[str]:
    return re.findall(r"^\s+(?:NEEDED|DLL Name:)\s+(\S+)$", run("objdump", "-p", binary), re.MULTILINE)


def name_beside(library: str) -> str:
    """Unity takes only a file that ends in .so for a plug-in, so libfmt.so.9 becomes libreplicate-fmt.so."""
    return re.sub(r"^(?:lib)?(.*)\.so(\.\d+)*$", r"libreplicate-\1.so", library)


@dataclass(frozen=True)
class Installation:
    platform: str
    library: Path
    generator: Path
    # The folders in which to look for what the two load.
    search: tuple[Path, ...]

    @staticmethod
    def read(prefix: Path, search: Sequence[Path]) -> "Installation":
        libraries = [*prefix.glob("lib*/**/libreplicate.so"), *prefix.glob("bin/*replicate.dll")]
        generators = list(prefix.glob("bin/replicate-gen*"))
        if not libraries or not generators:
            raise Failure(f"{prefix} is not an installed Replicate with a shared library for Linux or Windows")
        platform = platform_of(libraries[0])
        if not platform:
            raise Failure(f"{libraries[0]} is for an unknown processor")
        # The binding mirrors the C headers, so another version's library might not match it.
        for ours in (ROOT / "libreplicate/include/replicate/c").glob("*.h"):
            theirs = prefix / "include/replicate/c" / ours.name
            if not theirs.is_file() or theirs.read_text("utf-8") != ours.read_text("utf-8"):
                raise Failure(f"{prefix} was built from another version of Replicate: its {ours.name} differs")
        return Installation(platform, libraries[0], generators[0], (libraries[0].parent, *search))

    def has_enet(self) -> bool:
        return WITHOUT_ENET not in self.library.read_bytes()

    def copy_library(self, folder: Path) -> None:
        # A DLL called replicate.dll would take the place of the assembly, since Windows ignores case.
        name = "libreplicate.dll" if self.platform.startswith("win") else "libreplicate.so"
        # The library opens a shared ENet by name at run time. The name matches a file that is loaded already.
        opened = {name.decode() for name in re.findall(rb"\0(libenet\.so[.0-9]*)\0", self.library.read_bytes())}
        self.copy_with_imports(self.library, folder / name, sorted(opened))

    def copy_generator(self, folder: Path) -> None:
        self.copy_with_imports(self.generator, folder / self.generator.name)

    def copy_with_imports(self, binary: Path, copy: Path, opened: Sequence[str] = ()) -> None:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(binary, copy)
        copy.chmod(0o755)
        imported = [name for name in imports_of(binary) if not SYSTEM_LIBRARY.fullmatch(name)]
        for name in [*imported, *opened]:
            if not copy.with_name(name_beside(name)).exists():
                self.copy_with_imports(self.find(name, binary), copy.with_name(name_beside(name)))
        if self.platform.startswith("linux") and (imported or opened):
            # Some versions of patchelf spoil a file if they are given two changes at once.
            for name in imported:
                run("patchelf", "--replace-needed", name, name_beside(name), copy)
            for name in opened:
                run("patchelf", "--add-needed", name_beside(name), copy)
            run("patchelf", "--set-rpath", "$ORIGIN", copy)

    def find(self, name: str, wanted_by: Path) -> Path:
        for folder in self.search:
            for file in folder.glob("*"):
                if file.name.lower() == name.lower() and platform_of(file) == self.platform:
                    return file
        raise Failure(f"{wanted_by} needs {name} for {self.platform}. Name its folder with --libraries")


def system_needs(folder: Path) -> str:
    """Says what the binaries in a folder take from the player's machine, beyond what every such system has."""
    binaries = sorted(folder.iterdir())
    if any(re.match("vcruntime|msvcp", name, re.IGNORECASE) for file in binaries for name in imports_of(file)):
        return "The Visual C++ Redistributable"
    text = "".join(run("objdump", "-p", file) for file in binaries)
    needs = []
    for symbol, words in (("GLIBC", "glibc {} or later"), ("GLIBCXX", "a libstdc++ that has GLIBCXX_{}")):
        versions = re.findall(rf" {symbol}_([0-9.]+)$", text, re.MULTILINE)
        if versions:
            needs.append(words.format(max(versions, key=lambda version: [int(part) for part in version.split(".")])))
    return ", and ".join(needs) or "Nothing"
