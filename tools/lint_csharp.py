"""Checks C# with the .NET SDK's analysers for code and for style, and treats their warnings as errors.

.editorconfig has the rules that differ from the SDK's. An analyser needs a whole assembly, so the binding is always
compiled, and so is one program made of the tests, the example and all that the generator writes for their schemas.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import csharp
from tidy import BUILD, ROOT

OUT = BUILD / "csharp-lint"
LONGEST_LINE = 120
PROGRAM = [ROOT / "test" / "csharp", ROOT / "examples" / "csharp"]


def analyser_options() -> list[str]:
    folder = csharp.sdk() / "Sdks" / "Microsoft.NET.Sdk"
    analysers = [*folder.glob("analyzers/Microsoft.CodeAnalysis.NetAnalyzers.dll"),
                 *folder.glob("analyzers/*.CSharp.NetAnalyzers.dll"), *folder.glob("codestyle/cs/*.CodeStyle.dll")]
    if len(analysers) != 4:
        raise csharp.Failure(f"{folder} lacks some of the analysers")
    settings = [folder / "analyzers/build/config/analysislevel_10_recommended.globalconfig",
                folder / "codestyle/cs/build/config/analysislevelstyle_minimum.globalconfig",
                ROOT / ".editorconfig"]
    return [*(f'-analyzer:"{file}"' for file in analysers), *(f'-analyzerconfig:"{file}"' for file in settings)]


def generate() -> Path:
    """Returns the folder of the code that was generated."""
    out = OUT / "generated"
    for schema in (file for folder in PROGRAM for file in folder.rglob("*.fbs")):
        command = [BUILD / "bin" / "replicate-gen", "--csharp", schema, "-o", out / schema.parent.relative_to(ROOT)]
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if result.returncode != 0:
            raise csharp.Failure(result.stderr)
    return out


def has_short_lines(files: list[Path]) -> bool:
    """No analyser reads max_line_length."""
    long = [f"{file}:{number}" for file in files
            for number, line in enumerate(file.read_text("utf-8").splitlines(), 1) if len(line) > LONGEST_LINE]
    for place in long:
        print(f"{place}: is longer than {LONGEST_LINE} columns", file=sys.stderr)
    return not long


def check_csharp(files: list[Path]) -> bool:
    if not files:
        return True
    print("csc: checking all C#", flush=True)
    shutil.rmtree(OUT, ignore_errors=True)
    passed = has_short_lines(files)
    compiled = csharp.sources_in([csharp.BINDING / "Runtime", *PROGRAM])
    for file in sorted(set(files) - set(compiled)):
        print(f"{file}: is in no folder that tools/lint_csharp.py compiles", file=sys.stderr)
        passed = False
    try:
        options = analyser_options()
        csharp.build_binding(OUT, options)
        # The compiler looks for unused `using` directives only while it writes documentation. This program is never
        # shipped, so it needs neither comments on its public names nor a version.
        options += [f"-doc:{OUT / 'program.xml'}", "-nowarn:CS1591,CA1016", "-main:Replicate.Tests.Runner"]
        csharp.build_program(OUT, "program", [*PROGRAM, generate()], options)
    except csharp.Failure as failure:
        print(failure, file=sys.stderr)
        return False
    return passed
