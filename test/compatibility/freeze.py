"""Writes a release's generated files from today's build. The target freeze_RELEASE runs it."""

import os
import shutil
import tarfile
from pathlib import Path

import abi
from harness import BIN, SOURCE, EndToEnd
from release import FROZEN, HERE, INCLUDES, MATCHES, RINGS
from release import exported, fingerprints, lockstep_totals, options, output, serve, wire


def save(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    return entry


def freeze_sdk(sdk: Path) -> None:
    for folder in INCLUDES:
        shutil.copytree(folder, sdk / "include", dirs_exist_ok=True)
    shutil.copytree(SOURCE / "schemas", sdk / "schemas")
    shutil.copy(SOURCE / "examples/cubes/cubes.fbs", sdk)
    output(BIN / "replicate-gen", FROZEN / "game.fbs", "-o", sdk / "include")
    shutil.copytree(SOURCE / "examples/python", sdk / "python", ignore=shutil.ignore_patterns("__pycache__"))
    output(os.environ["FLATC"], "--python", "--gen-object-api", "-I", sdk / "schemas", "-o", sdk / "python",
           sdk / "schemas/protocol.fbs", FROZEN / "game.fbs")
    with tarfile.open(FROZEN / "sdk.tar.xz", "w:xz") as archive:
        for path in sorted(sdk.iterdir()):
            archive.add(path, path.name, filter=anonymous)
    save(FROZEN / "fingerprints.txt", fingerprints([FROZEN / "game.fbs", sdk / "cubes.fbs"], sdk))


def main() -> None:
    case = EndToEnd()
    case.setUp()
    try:
        freeze_sdk(case.folder / "sdk")
        (FROZEN / "abi.txt").write_text(abi.describe(*INCLUDES))
        save(HERE / "symbols.txt", exported())
        save(FROZEN / "options.txt", options())
        if not (FROZEN / "server.key").exists():
            (FROZEN / "server.pub").write_text(output(BIN / "replicate-server", "keygen", FROZEN / "server.key"))
            output(BIN / "replicate-server", "token", "--make-keys", FROZEN / "token.key")
        for session in MATCHES + RINGS:
            save(FROZEN / f"{session}.heard", wire(session, "all", FROZEN / f"{session}.tape"))
        save(FROZEN / "totals.txt", serve(case, "frozen")[1] + lockstep_totals(case))
    finally:
        case.doCleanups()


if __name__ == "__main__":
    main()
