"""The npm package, installed from its tarball in an empty folder, and used in each way that its manual names."""

import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from chromium import InChromium
from harness import BIN, SOURCE

HERE = Path(__file__).resolve().parent
JS = Path(os.environ["REPLICATE_JS"])
GAME = Path(os.environ["REPLICATE_NATIVE"]) / "test/web/client/yard_game.so"
VITE = HERE / "node_modules/vite/bin/vite.js"
PLAYED = "Ada walked over websocket, and it was TooDear"
MAIN = """import { play } from "./game.js";
const query = new URLSearchParams(location.search);
play(query.get("server"), query.getAll("hash")).catch(String).then((text) => document.body.append(text));
"""


class Package(InChromium):
    @classmethod
    def setUpClass(cls):
        cls.project = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="my game é ")))
        cls.installed = cls.project / "node_modules/@replicate/client"
        (cls.project / "package.json").write_text('{"type": "module"}')
        cls.run_here("npm", "install", "--prefer-offline", "--no-audit", os.environ["REPLICATE_NPM_PACKAGE"])
        cls.run_here(BIN / "replicate-gen", HERE / "client/yard.fbs", "--typescript", "-o", ".")
        shutil.copy(HERE / "client/game.js", cls.project)
        (cls.project / "main.js").write_text(MAIN)
        (cls.project / "index.html").write_text('<body><script type="module" src="./main.js"></script>')

    @classmethod
    def run_here(cls, *command):
        result = subprocess.run(command, cwd=cls.project, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def start_host(self):
        server = self.start_server("--game", GAME, "--listen", "ws://127.0.0.1:0", "--timeout", "60")
        return server.wait_for(r"listening on (ws://[\d.:]+)\D").group(1)

    def assert_plays_at(self, page):
        self.page.get(f"{page}?server={self.start_host()}")
        self.assertEqual(self.until("a result", lambda: self.text("body")), PLAYED)

    def test_it_plays_in_node_which_then_exits(self):
        script = 'console.log(await (await import("./game.js")).play(process.argv[1]))'
        self.assertEqual(self.run_here("node", "--input-type=module", "-e", script, self.start_host()).strip(), PLAYED)

    def test_it_plays_in_a_plain_page_over_each_transport(self):
        imports = json.dumps({"imports": {"@replicate/client": "./node_modules/@replicate/client/dist/index.js"}})
        html = f'<script type="importmap">{imports}</script>' + (self.project / "index.html").read_text()
        (self.project / "plain.html").write_text(html)
        page = f"{self.serve(self.project)}/plain.html"
        self.assert_plays_at(page)

        server = self.start_server("--game", GAME, "--listen", "webtransport://127.0.0.1:0", "--timeout", "60")
        address = server.wait_for(r"listening on (webtransport://[\d.:]+)\D").group(1)
        certificate = server.wait_for(r"certificate with the hash (\w{64})").group(1)
        self.page.get(f"{page}?server={address}&hash={'0' * 64}")
        self.see("body", "^ReplicateError: .*certificate")
        self.page.get(f"{page}?server={address}&hash={'0' * 64}&hash={certificate}")
        self.see("body", PLAYED.replace("websocket", "webtransport"))

    def test_it_plays_through_vite_with_the_config_of_the_manual(self):
        setting = re.search(r"`(optimizeDeps: .*?)`", (SOURCE / "docs/javascript.md").read_text()).group(1)
        (self.project / "vite.config.js").write_text(f"export default {{ {setting} }};")
        self.run_here("node", VITE, "build")
        self.assert_plays_at(f"{self.serve(self.project / 'dist')}/")
        vite = self.start(shutil.which("node"), VITE, self.project, "--host", "127.0.0.1", "--port", "0",
                          variables={"NO_COLOR": "1"})
        self.assert_plays_at(vite.wait_for(r"http://127\.0\.0\.1:\d+/").group(0))

    def test_tsc_passes_the_manual_and_refuses_mistakes(self):
        manual = (SOURCE / "docs/javascript.md").read_text()
        (self.project / "game.fbs").write_text(re.search(r"```fbs\n(.*?)```", manual, re.DOTALL).group(1))
        self.run_here(BIN / "replicate-gen", "game.fbs", "--typescript", "-o", ".")
        blocks = re.findall(r"```ts\n(.*?)```", manual, re.DOTALL)
        self.assertTrue(blocks)
        (self.project / "manual.ts").write_text("".join(blocks))
        shutil.copy(HERE / "client/usage.ts", self.project)
        tsc = ("node", JS / "node_modules/typescript/bin/tsc", "--strict", "--noEmit", "--target", "es2022")
        self.run_here(*tsc, "--module", "preserve", "--skipDefaultLibCheck", "manual.ts")
        # A program for Node has none of a page's types.
        self.run_here(*tsc, "--module", "nodenext", "--lib", "es2022", "--types", "node",
                      "--typeRoots", JS / "node_modules/@types", "usage.ts")

    def test_it_has_the_version_and_licences_of_the_project(self):
        version = json.loads((self.installed / "package.json").read_text())["version"]
        self.assertIn(version, self.run_here(BIN / "replicate-gen", "--version").split())
        self.assertEqual((self.installed / "LICENSE").read_text(), (SOURCE / "LICENSE").read_text())
        self.assertIn("ISC", (self.installed / "dist/licenses/libsodium.txt").read_text())

    def test_its_scripts_are_small(self):
        scripts = b"".join(path.read_bytes() for path in (self.installed / "dist").glob("*.js"))
        self.assertIn(len(gzip.compress(scripts)), range(5_000, 25_000))
