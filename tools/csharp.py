"""Compiles and runs C# without MSBuild, for the tests, the linter and the packages.

Everything is compiled as Unity would accept it: C# 9 against .NET Standard 2.0. So one compiled program runs under
both Mono and .NET. The compiler is that of the .NET SDK in the folder DOTNET_ROOT.

    csharp.py binding OUT
    csharp.py program OUT NAME SOURCE...
    csharp.py run mono|dotnet NATIVE_FOLDER OUT/NAME.exe [ARGUMENT...]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINDING = ROOT / "libreplicate" / "bindings" / "csharp"
VERSION = re.findall(r"project\(replicate VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))[0]
RUNTIMES = ("mono", "dotnet")
LANGUAGE = ("-langversion:9", "-unsafe", "-nullable:enable", "-warn:9999", "-warnaserror")
DOTNET_SETTINGS = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_EnableDiagnostics": "0"}


class Failure(Exception):
    """A tool is missing, or the compiler has refused the code. The message is for the user."""


def dotnet() -> Path:
    program = Path(os.environ.get("DOTNET_ROOT", "")).resolve() / "dotnet"
    if "DOTNET_ROOT" not in os.environ or not program.is_file():
        raise Failure("DOTNET_ROOT must name the folder of a .NET SDK")
    return program


def sdk() -> Path:
    """The newest SDK in DOTNET_ROOT."""
    folders = list(dotnet().parent.glob("sdk/[0-9]*"))
    if not folders:
        raise Failure(f"{dotnet().parent} has a .NET runtime, but no SDK")
    return max(folders, key=lambda folder: [int(part) for part in folder.name.split("-")[0].split(".")])


def sources_in(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the C# files in the folders given. What MSBuild left in obj/ is not source."""
    found = []
    for path in paths:
        below = (file for file in path.rglob("*.cs") if "obj" not in file.relative_to(path).parts)
        found += sorted(below) if path.is_dir() else [path]
    return [file.resolve() for file in found]


def csc(output: Path, sources: Iterable[Path], options: Sequence[str] = ()) -> Path:
    """Compiles a program if `output` ends in .exe, and otherwise a library. It starts no compiler server."""
    output.parent.mkdir(parents=True, exist_ok=True)
    command = [
        str(dotnet()), str(sdk() / "Roslyn/bincore/csc.dll"), "-nologo", "-noconfig", "-nostdlib", "-utf8output",
        f'-reference:"{sdk() / "ref/netstandard.dll"}"', *LANGUAGE, "-optimize", "-deterministic", "-debug:embedded",
        f'-pathmap:"{ROOT}"=.', "-target:exe" if output.suffix == ".exe" else "-target:library", f"-out:{output}",
        *options, *map(str, sources_in(sources)),
    ]
    # The compiler ends before profile-guided optimisation of it could pay.
    environment = {**os.environ, **DOTNET_SETTINGS, "DOTNET_TieredPGO": "0", "DOTNET_gcServer": "0"}
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            encoding="utf-8")
    if result.returncode != 0:
        raise Failure(f"{result.stdout}{output.name} did not compile")
    return output


def build_binding(folder: Path, options: Sequence[str] = ()) -> Path:
    """Writes Replicate.dll and its documentation, Replicate.xml. A public name without a comment is an error."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "AssemblyInfo.cs").write_text(
            f'[assembly: System.Reflection.AssemblyVersion("{VERSION}")]\n'
            '[assembly: System.Runtime.Versioning.TargetFramework(".NETStandard,Version=v2.0")]\n')
        return csc(folder / "Replicate.dll", [BINDING / "Runtime", Path(scratch)],
                   [f"-doc:{folder / 'Replicate.xml'}", f'-pathmap:"{scratch}"=.', *options])


def build_program(folder: Path, name: str, sources: Iterable[Path], options: Sequence[str] = ()) -> Path:
    """Writes NAME.exe beside the Replicate.dll that is already in `folder`."""
    binding = folder / "Replicate.dll"
    if not binding.is_file():
        raise Failure(f"{binding} is missing, so build the binding first")
    program = csc(folder / f"{name}.exe", sources, [f'-reference:"{binding}"', *options])
    framework = {"name": "Microsoft.NETCore.App", "version": "6.0.0"}
    settings = {"runtimeOptions": {"framework": framework, "rollForward": "LatestMajor"}}
    program.with_suffix(".runtimeconfig.json").write_text(json.dumps(settings))
    return program


def command(runtime: str, program: Path) -> list[str]:
    """The command that starts a program. Run it in `environment()`."""
    if runtime == "dotnet":
        return [str(dotnet()), str(program)]
    if not shutil.which("mono"):
        raise Failure("mono is not on the PATH")
    return ["mono", "--debug", str(program)]


def environment(native_folder: Path) -> dict[str, str]:
    """The environment in which either runtime finds the libreplicate.so in `native_folder`."""
    if not (native_folder / "libreplicate.so").is_file():
        raise Failure(f"{native_folder} has no libreplicate.so")
    search = filter(None, [str(native_folder.resolve()), os.environ.get("LD_LIBRARY_PATH")])
    return {**os.environ, **DOTNET_SETTINGS, "LD_LIBRARY_PATH": os.pathsep.join(search)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("binding", help="compile Replicate.dll").add_argument("out", type=Path)
    program = actions.add_parser("program", help="compile files and folders against OUT/Replicate.dll")
    program.add_argument("out", type=Path)
    program.add_argument("name")
    program.add_argument("sources", type=Path, nargs="+")
    run = actions.add_parser("run", help="run a program")
    run.add_argument("runtime", choices=RUNTIMES)
    run.add_argument("native_folder", type=Path)
    run.add_argument("program", type=Path)
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    given = parser.parse_args()

    if given.action == "binding":
        build_binding(given.out)
    elif given.action == "program":
        build_program(given.out, given.name, given.sources)
    else:
        words = [*command(given.runtime, given.program), *given.arguments]
        os.execvpe(words[0], words, environment(given.native_folder))


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
