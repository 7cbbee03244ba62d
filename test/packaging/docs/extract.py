"""extract.py GENERATOR FOLDER: turns the manual's code into sources and schema headers, in FOLDER/PAGE/.

pages/PAGE.in gives a page's blocks their surroundings. There, `=== NAME` begins a file, and `@ANCHOR` stands for the
next block in that file's language under the heading with that anchor.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from manual import Block, Line, Page, pages, read_lines

FIXTURES = Path(__file__).resolve().with_name("pages")
LANGUAGES = {".c": "c", ".cpp": "cpp", ".h": "cpp", ".fbs": "fbs"}


def fill(fixture: Path, page: Page) -> tuple[dict[str, list[Line]], list[Block]]:
    """The fixture's files, and the blocks that none of them takes."""
    files: dict[str, list[Line]] = {}
    left = [block for block in page.blocks if block.language in LANGUAGES.values()]
    name = ""
    for line in read_lines(fixture) if fixture.exists() else []:
        if line.text.startswith("=== "):
            name = line.text[4:]
            files[name] = []
        elif Path(name).suffix not in LANGUAGES:
            raise SystemExit(f"{line}: error: begin a file with `=== NAME`, ending in one of {' '.join(LANGUAGES)}")
        elif marker := re.fullmatch(r" *@(\S+)", line.text):
            language, section = LANGUAGES[Path(name).suffix], marker.group(1)
            block = next((each for each in left if (each.language, each.section) == (language, section)), None)
            if block is None:
                raise SystemExit(f"{line}: error: {page.path} has no further {language} block under #{section}")
            left.remove(block)
            files[name] += block.lines
        else:
            files[name].append(line)
    return files, left


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that most edits of the prose compile nothing again."""
    if not path.exists() or path.read_text("utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def with_origins(lines: list[Line]) -> str:
    text = ""
    expected = None
    for line in lines:
        if (line.path, line.number) != expected:
            text += f'#line {line.number} "{line.path.as_posix()}"\n'
        text += line.text + "\n"
        expected = (line.path, line.number + 1)
    return text


def generate(generator: str, schema: Path, lines: list[Line]) -> None:
    """A schema has no #line, so the generator's messages are translated."""
    write_if_changed(schema, "".join(line.text + "\n" for line in lines))
    header = schema.with_suffix(".net.h")
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([generator, schema.name, "-o", scratch], cwd=schema.parent, capture_output=True,
                              text=True)
        if done.returncode != 0:
            def origin(place: "re.Match[str]") -> str:
                return str(lines[min(int(place.group(1)), len(lines)) - 1])

            raise SystemExit(re.sub(rf"\S*{re.escape(schema.name)}:(\d+)", origin, done.stderr.rstrip()))
        write_if_changed(header, Path(scratch, header.name).read_text("utf-8"))


def extract(generator: str, fixture: Path, page: Page, folder: Path) -> None:
    for name, lines in fill(fixture, page)[0].items():
        if name.endswith(".fbs"):
            generate(generator, folder / name, lines)
        else:
            write_if_changed(folder / name, with_origins(lines))


def main(generator: str, folder: str) -> None:
    manual = pages()
    for fixture in sorted(FIXTURES.glob("*.in")):
        if fixture.stem not in manual:
            raise SystemExit(f"{fixture}:1: error: the manual has no page of this name")
        extract(generator, fixture, manual[fixture.stem], Path(folder, fixture.stem))


if __name__ == "__main__":
    main(*sys.argv[1:])
