"""Runs the project's programs as separate processes. REPLICATE_BIN names the folder that holds them.

Tests wait for what a program prints, never for a fixed time, so a slow machine only makes them slower.
"""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any, Callable, Optional, TypeVar, Union

BIN = Path(os.environ["REPLICATE_BIN"])
SOURCE = Path(__file__).resolve().parents[3]
PATIENCE = 90.0

T = TypeVar("T")
Word = Union[str, int, float, Path]


def inherited_environment() -> dict[str, str]:
    """This process's environment, without the variables that would configure a server or point it at Agones."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("REPLICATE_", "AGONES_"))}


def is_sanitized() -> bool:
    """Clang links a sanitizer statically, so only the program's symbols tell."""
    return bool(re.search(rb"__[at]san_init", (BIN / "replicate-server").read_bytes()))


class Process:
    """A running program. Its output goes to files, so that it never blocks on a full pipe."""

    def __init__(self, command: list[Word], folder: Path, variables: Optional[dict[str, str]] = None) -> None:
        self.command = [str(word) for word in command]
        self._out = folder / "out"
        self._err = folder / "err"
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self._child = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True,
                env={**inherited_environment(), **(variables or {})},
            )
        self.pid = self._child.pid

    @property
    def out(self) -> str:
        return self._out.read_text(errors="replace")

    @property
    def out_bytes(self) -> bytes:
        return self._out.read_bytes()

    @property
    def err(self) -> str:
        return self._err.read_text(errors="replace")

    def __str__(self) -> str:
        return f"{' '.join(self.command)}\n--- stdout\n{self.out[-3000:]}\n--- stderr\n{self.err[-3000:]}"

    def wait_until(self, what: str, check: Callable[[], Optional[T]]) -> T:
        deadline = time.monotonic() + PATIENCE
        while True:
            over = self._child.poll() is not None or time.monotonic() > deadline
            if result := check():
                return result
            if over:
                raise AssertionError(f"never saw {what} from {self}")
            time.sleep(0.05)

    def wait_for(self, pattern: str) -> "re.Match[str]":
        return self.wait_until(repr(pattern), lambda: re.search(pattern, self.err + self.out, re.MULTILINE))

    def wait(self) -> int:
        self.wait_until("the end", lambda: self._child.poll() is not None)
        return self._child.returncode

    def signal(self, number: int) -> None:
        self._child.send_signal(number)

    def finish(self, number: Optional[int] = None) -> dict[str, Any]:
        """Sends a signal if one is given, expects a clean end, and returns the totals of --json."""
        if number is not None:
            self.signal(number)
        if self.wait() != 0:
            raise AssertionError(f"status {self.wait()} from {self}")
        totals: dict[str, Any] = json.loads(self.out.splitlines()[-1])
        return totals

    def stop(self) -> dict[str, Any]:
        return self.finish(signal.SIGTERM)

    def kill(self) -> None:
        if self._child.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
            self._child.wait()


def address_of(server: Process) -> str:
    return server.wait_for(r"listening on (127\.0\.0\.1:\d+)\D").group(1)


def wait_for_accepted(bots: Process, count: int) -> int:
    """Waits until the bots' live figures show that many accepted messages, and returns the figure."""

    def enough() -> Optional[int]:
        latest = max(map(int, re.findall(r"(\d+) accepted", bots.err)), default=0)
        return latest if latest >= count else None

    return bots.wait_until(f"{count} accepted messages", enough)


def read_dump(path: Path, type_name: str) -> list[dict[str, Any]]:
    objects = map(json.loads, path.read_text().splitlines())
    return [entry["fields"] for entry in objects if entry["type"] == type_name]


class EndToEnd(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, program: Word, *arguments: Word, variables: Optional[dict[str, str]] = None) -> Process:
        process = Process([BIN / str(program), *arguments], Path(tempfile.mkdtemp(dir=self.folder)), variables)
        self.addCleanup(process.kill)
        return process

    def start_server(self, *arguments: Word) -> Process:
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", *arguments)
        address_of(server)
        return server

    def start_client(self, command: str, server: Process, *arguments: Word) -> Process:
        return self.start("replicate-client", command, address_of(server), "--json", *arguments)

    def hold_socket(self) -> tuple[socket.socket, str]:
        """A loopback UDP socket that never answers, and its address."""
        held = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(held.close)
        held.bind(("127.0.0.1", 0))
        return held, f"127.0.0.1:{held.getsockname()[1]}"

    def assert_fails(self, process: Process, status: int, pattern: str) -> None:
        """The program ends with that status, and says why in one line."""
        self.assertEqual(process.wait(), status, process)
        self.assertEqual(len(process.err.splitlines()), 1, process)
        self.assertRegex(process.err, pattern)
