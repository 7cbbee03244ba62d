"""A C++ game that was built with Emscripten plays on a real server, from Node, a page and a worker."""

import os
import re
import socket
from pathlib import Path

from chromium import InChromium

PROGRAMS = Path(os.environ["PLATFORM_BUILD"]) / "bin"
PLAYED = r"^joined over {}\nAda has health 100\nleft with code 13: .*\nclosed$"
# An expression that runs the game from the URL `game`, and promises all that it prints.
PLAY = """new Promise(async (resolve) => {
  const lines = [];
  const print = (line) => lines.push(line) && line === "closed" && resolve(lines.join("\\n"));
  (await import(game)).default({ ...options, print });
})"""


class CppGame(InChromium):
    def start_web_server(self, scheme="ws", *arguments):
        """Returns the server, and the addresses of its WebSocket and WebTransport listeners without their schemes."""
        server = self.start_server("--listen", f"{scheme}://127.0.0.1:0", "--listen", "webtransport://127.0.0.1:0",
                                   *arguments)
        return server, *(server.wait_for(rf"listening on {name}://([\d.:]+)\D")[1] for name in (scheme, "webtransport"))

    def play_in_page(self, *words):
        self.page.get(self.serve(PROGRAMS))
        script = f"const game = '/game.mjs', options = {{ arguments: [...arguments] }}; return {PLAY}"
        return self.evaluate(script, *words)

    def test_node_plays_over_websocket_and_then_exits(self):
        _, websocket, _ = self.start_web_server()
        ws = Path(os.environ["REPLICATE_JS"]) / "node_modules" / "ws" / "wrapper.mjs"
        script = f"""import WebSocket from "{ws.as_uri()}";
          const game = "{(PROGRAMS / 'game.mjs').as_uri()}";
          const options = {{ WebSocket, arguments: ["http://{websocket}"] }};
          console.log(await {PLAY});"""
        game = self.start("/usr/bin/env", "node", "--input-type=module", "--eval", script)
        self.assertEqual(game.wait(), 0, game)
        self.assertRegex(game.out, PLAYED.format(f"ws://{websocket}/"))

    def test_a_page_plays_over_each_transport(self):
        server, websocket, webtransport = self.start_web_server()
        certificate = server.wait_for(r"certificate with the hash (\w{64})")[1]
        self.assertRegex(self.play_in_page(f"ws://{websocket}"), PLAYED.format(f"ws://{websocket}/"))
        self.assertRegex(self.play_in_page(f"webtransport://{webtransport}", certificate),
                         PLAYED.format(f"webtransport://{webtransport}/"))

    def test_a_worker_plays(self):
        _, websocket, _ = self.start_web_server()
        origin = self.serve(PROGRAMS)
        self.page.get(origin)
        script = f"""const game = "{origin}/game.mjs", options = {{ arguments: ["http://{websocket}"] }};
          postMessage(await {PLAY});"""
        printed = self.evaluate("""
          const url = URL.createObjectURL(new Blob([arguments[0]], { type: "text/javascript" }));
          return new Promise((resolve) => (new Worker(url, { type: "module" }).onmessage = (e) => resolve(e.data)));""",
                                script)
        # On a busy machine WebTransport may take longer than the client waits for it.
        self.assertRegex(printed, PLAYED.format(r"\S+"))

    def test_a_wrong_hash_is_named_or_leads_to_websocket(self):
        _, websocket, webtransport = self.start_web_server()
        self.assertRegex(self.play_in_page(f"webtransport://{webtransport}", "ab" * 32),
                         r"^left with code 4: WebTransport .* certificate has another hash")
        self.assertRegex(self.play_in_page(f"http://{websocket}", "ab" * 32), PLAYED.format(f"ws://{websocket}/"))

    def test_an_untrusted_certificate_a_blocked_origin_and_a_closed_port_are_named(self):
        _, secure, _ = self.start_web_server("wss")
        self.assertRegex(self.play_in_page(f"https://{secure}"), r"^left with code 4: .*certificate is not trusted")
        _, guarded, _ = self.start_web_server("ws", "--origin", "https://game.example")
        self.assertRegex(self.play_in_page(f"http://{guarded}"), r"^left with code 9: .* refused this page: .*origin")
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            address = f"ws://127.0.0.1:{closed.getsockname()[1]}"
            self.assertRegex(self.play_in_page(address), rf"^left with code 4: .*{re.escape(address)}.*port is closed")
