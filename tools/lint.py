"""Runs the format check and the linters on the given files, or on all. Call it through ./dev lint."""

import re
import subprocess
import sys
from pathlib import Path

from lint_csharp import check_csharp
from tidy import BUILD, ROOT, output_of, tidy

JS_TOOLS = ROOT / "tools" / "js"
# The scripts in these folders have a tsconfig.json of their own. All others share the one in JS_TOOLS.
JS_PROJECTS = (ROOT / "libreplicate" / "bindings" / "js", ROOT / "examples" / "web")
NODE_BIN = JS_TOOLS / "node_modules" / ".bin"


def project_files() -> list[Path]:
    names = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def is_shell(path: Path) -> bool:
    if path.suffix:
        return path.suffix == ".sh"
    with path.open("rb") as file:
        line = file.readline().rstrip()
    return line.startswith(b"#!") and line.endswith(b"sh")


def check(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    print(f"{Path(command[0]).name}: {len(files)} to check", flush=True)
    return subprocess.run([*command, *map(str, files)], cwd=ROOT).returncode == 0


def check_types(scripts: list[Path]) -> bool:
    """Types cross files, so tsc takes all that a project's tsconfig.json names."""
    passed = True
    for project in sorted({next(filter(path.is_relative_to, JS_PROJECTS), JS_TOOLS) for path in scripts}):
        print(f"tsc: checking {project.relative_to(ROOT)}/tsconfig.json", flush=True)
        passed &= subprocess.run([NODE_BIN / "tsc", "--noEmit", "--project", project], cwd=ROOT).returncode == 0
    return passed


def has_no_conflict_markers(files: list[Path]) -> bool:
    marked = [path for path in files if re.search(rb"^(<{7}|>{7}) ", path.read_bytes(), re.MULTILINE)]
    for path in marked:
        print(f"{path}: has the markers of an unfinished merge", file=sys.stderr)
    return not marked


def main(names: list[str]) -> int:
    files = [Path(name).resolve() for name in names] or project_files()
    for path in files:
        if not path.is_file():
            print(f"lint: not a file: {path}", file=sys.stderr)
            return 2
    native = [path for path in files if path.suffix in {".c", ".cpp", ".h"}]
    python = [path for path in files if path.suffix == ".py"]
    scripts = [path for path in files if path.suffix in {".js", ".mjs", ".ts"}]
    tests = [path for path in python if path.is_relative_to(ROOT / "test")]
    mypy = ["mypy", f"--cache-dir={BUILD / 'mypy'}", "--ignore-missing-imports", "--no-error-summary"]
    results = [
        has_no_conflict_markers(files),
        check(["clang-format-16", "--dry-run", "--Werror"], native),
        check(["shellcheck", "--external-sources"], [path for path in files if is_shell(path)]),
        check(["flake8", "--max-line-length=120"], python),
        check([*mypy, "--strict"], [path for path in python if path not in tests]),
        check(mypy, tests),
        check([str(NODE_BIN / "eslint"), f"--config={JS_TOOLS / 'eslint.config.js'}", "--max-warnings=0"], scripts),
        check_types(scripts),
        check_csharp([path for path in files if path.suffix == ".cs"]),
        not native or tidy(native),
    ]
    print("Lint passed." if all(results) else "Lint failed.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
