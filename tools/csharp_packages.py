"""Makes the NuGet package and the Unity package from installed copies of Replicate. Call it through ./dev package."""

import argparse
import json
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path

import csharp
from csharp import BINDING, ROOT, VERSION, Failure
from native_libraries import Installation, run, system_needs

PACKAGING = ROOT / "packaging"
NUGET_ID = "Replicate.Multiplayer"
# For each platform that Unity has a desktop player for: its names for the player and for the editor's system.
UNITY_PLATFORMS = {"linux-x64": ("Linux64", "Linux"), "win-x64": ("Win64", "Windows")}


def read_installations(prefixes: Sequence[Path], search: Sequence[Path], without_enet: bool) -> list[Installation]:
    found: dict[str, Installation] = {}
    for prefix in prefixes:
        installation = Installation.read(prefix, search)
        if installation.platform in found:
            raise Failure(f"{prefix} is a second copy for {installation.platform}")
        if not installation.has_enet() and not without_enet:
            raise Failure(f"{prefix} was built without ENet, so it has no UDP. If you mean that, add --without-enet")
        found[installation.platform] = installation
    return list(found.values())


def write_documents(folder: Path, libraries: dict[Installation, Path], notices: Sequence[Path]) -> None:
    """Writes the licences, and a README that says what each platform's folder of libraries has and needs."""
    rows = [f"| {each.platform} | {'Yes' if each.has_enet() else '**No: built without ENet**'} | {system_needs(path)} |"
            for each, path in libraries.items()]
    (folder / "README.md").write_text((PACKAGING / "csharp-readme.md").read_text() + "".join(f"{r}\n" for r in rows))
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE.md")
    texts = [f"{'=' * 20} {file.parent.name}/{file.name}\n\n".encode() + file.read_bytes() for file in notices]
    (folder / "THIRD-PARTY-NOTICES.txt").write_bytes(b"\n\n".join(texts))


def make_nuget(out: Path, scratch: Path, installations: Sequence[Installation], notices: Sequence[Path]) -> None:
    folder = scratch / "nuget"
    libraries = {each: folder / "runtimes" / each.platform / "native" for each in installations}
    for each, path in libraries.items():
        each.copy_library(path)
        each.copy_generator(folder / "tools" / each.platform)
    write_documents(folder, libraries, notices)
    (folder / "build").mkdir()
    shutil.copyfile(PACKAGING / "nuget" / f"{NUGET_ID}.targets", folder / "build" / f"{NUGET_ID}.targets")
    csharp.build_binding(folder / "lib" / "netstandard2.0")

    specification = shutil.copy(PACKAGING / "nuget" / f"{NUGET_ID}.nuspec", folder)
    # The first run of dotnet would write to the user's home folder.
    os.environ.update(csharp.DOTNET_SETTINGS, DOTNET_CLI_HOME=str(scratch), XDG_DATA_HOME=str(scratch))
    run(csharp.dotnet(), "pack", specification, "--version", VERSION, "--output", out)


def write_meta_files(folder: Path) -> None:
    """Unity ignores a package's file that has no .meta file. The GUID depends only on the file's name, so that a
    project's references survive an update of the package."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if any(part.endswith("~") for part in relative.parts):
            continue
        guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{folder.name}/{relative.as_posix()}").hex
        text = f"fileFormatVersion: 2\nguid: {guid}\n"
        if path.is_dir():
            text += "folderAsset: yes\n"
        elif relative.parts[0] == "Plugins":
            player, editor = UNITY_PLATFORMS[relative.parts[1]]
            text += (PACKAGING / "unity" / "plugin.meta.in").read_text().format(player=player, editor=editor)
        path.with_name(f"{path.name}.meta").write_text(text)


def make_unity(out: Path, installations: Sequence[Installation], notices: Sequence[Path]) -> None:
    manifest = json.loads((PACKAGING / "unity" / "package.json").read_text()) | {"version": VERSION}
    folder = out / manifest["name"]
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(BINDING / "Runtime", folder / "Runtime")
    for name in ("Replicate.asmdef", "csc.rsp"):
        shutil.copyfile(PACKAGING / "unity" / name, folder / "Runtime" / name)
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    libraries = {each: folder / "Plugins" / each.platform for each in installations if each.platform in UNITY_PLATFORMS}
    for each, path in libraries.items():
        each.copy_library(path)
        # Unity does not import a folder whose name ends in a tilde.
        each.copy_generator(folder / "Tools~" / each.platform)
    write_documents(folder, libraries, notices)
    write_meta_files(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", type=Path, nargs="+", metavar="PREFIX", help="an installed copy for one platform")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the two packages")
    parser.add_argument("--libraries", type=Path, action="append", default=[], metavar="FOLDER",
                        help="a folder that has shared libraries that a copy needs")
    parser.add_argument("--notice", type=Path, action="append", required=True, metavar="FILE",
                        help="the licence of a library that is shipped with Replicate")
    parser.add_argument("--without-enet", action="store_true", help="accept copies that have no UDP")
    given = parser.parse_intermixed_args()

    installations = read_installations(given.prefixes, given.libraries, given.without_enet)
    with tempfile.TemporaryDirectory() as scratch:
        make_nuget(given.out, Path(scratch), installations, given.notice)
    make_unity(given.out, installations, given.notice)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"package: {failure}")
