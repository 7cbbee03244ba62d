"""Runs a Comets server, its bots and a file server for its page, until Ctrl+C. Call it through ./dev demo --web."""

import argparse
import contextlib
import functools
import http.server
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path
from typing import Any, Iterator

HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parents[1] / "libreplicate" / "bindings" / "js" / "dist"


def link_site(site: Path, build: Path) -> None:
    """A site is the page, the generated schema and the npm package. With links, an edit needs only a reload."""
    for file in (*(HERE / "page").iterdir(), build / "examples" / "web" / "comets.net.js"):
        (site / file.name).symlink_to(file)
    (site / "replicate").symlink_to(PACKAGE)


class Files(http.server.SimpleHTTPRequestHandler):
    """Serves the site, and adds the game server to the page's address, so that a player has less to type."""

    def __init__(self, *arguments: Any, directory: str, game_port: str) -> None:
        self.game_port = game_port
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if path != "/" or "server" in urllib.parse.parse_qs(query, keep_blank_values=True):
            return super().do_GET()
        server = f"server=http://{self.connection.getsockname()[0]}:{self.game_port}"
        self.send_response(http.HTTPStatus.FOUND)
        self.send_header("Location", f"/?{server}&{query}".rstrip("&"))
        self.end_headers()

    def log_message(self, *arguments: Any) -> None:
        pass


@contextlib.contextmanager
def running(*command: object, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """Runs a program out of Ctrl+C's reach, so that this script alone decides the order in which they end."""
    program = subprocess.Popen([str(word) for word in command], text=True, start_new_session=True, **options)
    try:
        yield program
    finally:
        program.terminate()
        program.wait()


def read_ports(server: "subprocess.Popen[str]") -> dict[str, str]:
    """Reads the server's log until it listens everywhere, and returns its ports by scheme. ENet's scheme is empty.
    The rest of the log is passed on."""
    assert server.stderr
    ports: dict[str, str] = {}
    log = ""
    for line in server.stderr:
        log += line
        if listening := re.search(r"listening on (?:(\w+)://)?[\d.]+:(\d+)", line):
            ports[listening[1] or ""] = listening[2]
        if len(ports) == 3:
            threading.Thread(target=shutil.copyfileobj, args=(server.stderr, sys.stderr, 1)).start()
            return ports
    sys.exit(f"{log}demo: the server did not start")


def invite(port: int, lan: bool) -> None:
    print(f"\nComets is running. Play at  http://127.0.0.1:{port}/")
    if lan:
        addresses = subprocess.run(["hostname", "-I"], capture_output=True, text=True).stdout.split()
        urls = [f"http://{address}:{port}/" for address in addresses if "." in address]
        print("On a phone in this network:", " or ".join(urls) or f"this machine's address, with the port {port}")
    else:
        print("To let a phone in the same network join, run: ./dev demo --web --lan")
    print("Ctrl+C stops it.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo --web", description="Play Comets in a browser, among bots.")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=float, default=float("inf"), metavar="N", help="stop after this long")
    parser.add_argument("--lan", action="store_true", help="let in every machine that can reach this one")
    options = parser.parse_args()
    if not options.seconds > 0:
        parser.error("--seconds must be above 0")
    build, host = options.build.resolve(), "0.0.0.0" if options.lan else "127.0.0.1"
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())

    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running(
            build / "bin" / "replicate-server", "--game", build / "lib" / "comets_game.so", "--listen", "127.0.0.1:0",
            "--listen", f"ws://{host}:0", "--listen", f"webtransport://{host}:0", stderr=subprocess.PIPE))
        ports = read_ports(server)
        bots = stack.enter_context(running(build / "bin" / "comets-bots", f"127.0.0.1:{ports['']}"))

        site = stack.enter_context(tempfile.TemporaryDirectory())
        link_site(Path(site), build)
        handler = functools.partial(Files, directory=site, game_port=ports["ws"])
        files = stack.enter_context(http.server.ThreadingHTTPServer((host, 0), handler))
        threading.Thread(target=files.serve_forever, daemon=True).start()
        stack.callback(files.shutdown)

        invite(files.server_port, options.lan)
        end = time.monotonic() + options.seconds
        while not stop.is_set() and time.monotonic() < end:
            if server.poll() is not None or bots.poll() is not None:
                sys.exit(f"demo: the {'bots' if server.poll() is None else 'server'} stopped early")
            time.sleep(0.1)


if __name__ == "__main__":
    main()
