"""Talks to a program's HTTP port. No proxy is ever used."""

import http.client
import os
from pathlib import Path
from typing import NamedTuple, Optional

from harness import PATIENCE, Process

TEST_PROGRAMS = Path(os.environ["REPLICATE_TEST_MODULES"])
ON_LOOPBACK = ("--http", "127.0.0.1:0")


class Answer(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage


def http_port(server: Process) -> int:
    return int(server.wait_for(r"inspector and metrics at http://127\.0\.0\.1:(\d+)/").group(1))


def send(port: int, path: str, headers: Optional[dict[str, str]] = None,
         method: str = "GET") -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    connection.request(method, path, headers=headers or {})
    return connection


def receive(connection: http.client.HTTPConnection) -> Answer:
    try:
        response = connection.getresponse()
        return Answer(response.status, response.read().decode().removesuffix("\n"), response.headers)
    finally:
        connection.close()


def ask(port: int, path: str, headers: Optional[dict[str, str]] = None, method: str = "GET") -> Answer:
    return receive(send(port, path, headers, method))


def read_metrics(port: int) -> dict[str, float]:
    """The value of each sample. Its key is its name without `replicate_`, followed by its labels."""
    samples = [line.rsplit(" ", 1) for line in ask(port, "/metrics").text.splitlines() if not line.startswith("#")]
    return {name.removeprefix("replicate_"): float(value) for name, value in samples}
