"""Reads the manual's pages: their headings, links and blocks of code."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FENCE = re.compile(r"( *)(`{3,}|~{3,}) *([^`\s]*)[^`]*")
LINK = re.compile(r"""\]\(<?([^)>\s]+)|^\[[^\]]+\]: +(\S+)|\b(?:href|src)="([^"]+)""")


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


@dataclass
class Block:
    fence: Line
    language: str
    section: str
    lines: list[Line]

    @property
    def text(self) -> str:
        return "".join(line.text + "\n" for line in self.lines)


def read_lines(path: Path) -> list[Line]:
    return [Line(path, number, text) for number, text in enumerate(path.read_text("utf-8").splitlines(), 1)]


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.anchors: list[str] = []
        self.blocks: list[Block] = []
        self.links: list[tuple[Line, str]] = []
        lines = iter(read_lines(path))
        for line in lines:
            if not (fence := FENCE.fullmatch(line.text)):
                self._read_prose(line)
                continue
            indent, marks, language = fence.groups()
            block = Block(line, language, self.anchors[-1] if self.anchors else "", [])
            for inner in lines:
                if re.fullmatch(f" *{marks}+ *", inner.text):
                    break
                block.lines.append(Line(path, inner.number, inner.text.removeprefix(indent)))
            else:
                raise SystemExit(f"{line}: error: this block is never closed")
            self.blocks.append(block)

    def _read_prose(self, line: Line) -> None:
        if heading := re.fullmatch(r"#{1,6} +(.*?) *", line.text):
            # Anchors are made from headings as GitHub makes them.
            words = re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.group(1).lower()).replace(" ", "-")
            anchor, repeats = words, 0
            while anchor in self.anchors:
                repeats += 1
                anchor = f"{words}-{repeats}"
            self.anchors.append(anchor)
        self.links += [(line, "".join(found)) for found in LINK.findall(re.sub(r"`[^`]*`", "", line.text))]

    def code(self, language: str) -> list[Block]:
        return [block for block in self.blocks if block.language == language]


def pages() -> dict[str, Page]:
    """Every page, by the name of the fixture that it has or would have."""
    paths = {"README": ROOT / "README.md"}
    paths |= {path.stem: path for path in ROOT.glob("docs/*.md")}
    paths |= {f"examples-{path.parent.name}": path for path in ROOT.glob("examples/*/README.md")}
    return {name: Page(path) for name, path in sorted(paths.items())}
