"""What the build cannot see: a block that is left out, a dead link, a copy that has drifted."""

import re
from urllib.parse import unquote

from extract import FIXTURES, LANGUAGES, extract, fill
from harness import BIN, EndToEnd
from manual import ROOT, Page, pages

# Any other name, such as `c++`, would slip past the compiler.
OTHER_LANGUAGES = {"", "cmake", "csharp", "html", "ini", "json", "promql", "python", "sh", "text", "ts", "xml", "yaml"}
PAGES = pages()


def dead_links(page):
    for line, link in page.links:
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = unquote(link).partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists() or (anchor and (target.suffix != ".md" or anchor not in Page(target).anchors)):
            yield f"{line}: {link} leads nowhere"


class Manual(EndToEnd):
    def assert_none(self, faults):
        if faults:
            self.fail("\n" + "\n".join(faults))

    def test_every_block_of_code_is_compiled(self):
        self.assert_none([
            f"{block.fence}: test/packaging/docs/pages/{name}.in needs a line `@{block.section}`; "
            "see test/packaging/docs/extract.py"
            for name, page in PAGES.items() for block in fill(FIXTURES / f"{name}.in", page)[1]])

    def test_every_block_is_in_a_known_language(self):
        known = OTHER_LANGUAGES | set(LANGUAGES.values())
        self.assert_none([f"{block.fence}: {block.language} is none of {sorted(known)}"
                          for page in PAGES.values() for block in page.blocks if block.language not in known])

    def test_every_link_leads_somewhere(self):
        self.assert_none([fault for page in PAGES.values() for fault in dead_links(page)])

    def test_the_architecture_page_names_only_paths_that_exist(self):
        """The page gives the ends of paths, and mostly leaves out a header's extension."""
        folders = ("cli", "client", "cmake", "docs", "examples", "libreplicate", "schemas", "server", "test", "tools")
        paths = [path for folder in folders for path in (ROOT / folder).rglob("*") if "node_modules" not in path.parts]
        known = {f"{path.parent.as_posix()}/" for path in paths} | {path.as_posix() for path in paths}
        named = re.findall(r"`(\w+/[\w./]*)`", PAGES["architecture"].path.read_text())
        self.assertGreater(len(named), 50)
        self.assert_none([f"architecture.md: there is no {name}" for name in named
                          if not any(path.endswith((f"/{name}", f"/{name}.h")) for path in known)])

    def test_the_readme_lists_every_page(self):
        listed = {link for line, link in PAGES["README"].links if line.text.startswith("|")}
        self.assert_none([f"README.md's table lacks {path.name}"
                          for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in listed])

    def test_the_api_page_names_every_header(self):
        text = PAGES["api"].path.read_text("utf-8")
        self.assert_none([f"docs/api.md lacks {path.name}"
                          for path in ROOT.glob("libreplicate/include/replicate/*.h") if f"`{path.name}`" not in text])

    def test_the_readmes_program_is_the_minimal_example(self):
        for language, name in (("fbs", "minimal.fbs"), ("cpp", "main.cpp")):
            (block,) = PAGES["README"].code(language)
            self.assertEqual(block.text, (ROOT / "examples/minimal" / name).read_text("utf-8"), block.fence)

    def test_the_server_accepts_every_config_file(self):
        blocks = [block for page in PAGES.values() for block in page.code("ini")]
        self.assertTrue(blocks)
        for block in blocks:
            config = self.folder / "server.ini"
            config.write_text(block.text, "utf-8")
            server = self.start("replicate-server", "--config", config, "--print-config")
            self.assertEqual(server.wait(), 0, f"{block.fence}: {server}")


class Checker(EndToEnd):
    def page(self, text):
        (self.folder / "page.md").write_text(text)
        return Page(self.folder / "page.md")

    def fixture(self, text):
        (self.folder / "page.in").write_text(text)
        return self.folder / "page.in"

    def test_it_finds_a_block_that_the_fixture_leaves_out(self):
        page = self.page("# A\n```cpp\nint a;\n```\n1. Then:\n   ~~~cpp\n   int b;\n   ~~~\n")
        (left,) = fill(self.fixture("=== page.cpp\n@a\n"), page)[1]
        self.assertEqual((left.fence.number, left.text), (6, "int b;\n"))

    def test_it_finds_dead_files_and_anchors(self):
        page = self.page("# In C++\n[a](#in-c) [b](page.md#in-cpp) `[c](code)`\n![d](gone.png) [e](https://e)\n")
        self.assertEqual(list(dead_links(page)),
                         [f"{page.path}:2: page.md#in-cpp leads nowhere", f"{page.path}:3: gone.png leads nowhere"])

    def test_a_mistake_in_a_schema_is_reported_at_its_line_of_the_page(self):
        page = self.page('# A\n\n\n```fbs\ntable T (command) {\n  x: int (rnage: "0..1");\n}\n```\n')
        fixture = self.fixture('=== game.fbs\ninclude "replicate.fbs";\n@a\n')
        with self.assertRaisesRegex(SystemExit, rf"^{re.escape(str(page.path))}:6: error: .*rnage"):
            extract(str(BIN / "replicate-gen"), fixture, page, self.folder)
