"""A stand-in for the REST interface of the Agones sidecar, on a loopback port that the system picks."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Optional

COUNTERS = "/v1beta1/counters/"
STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
STATE_DELAY = 0.3


class Call(NamedTuple):
    method: str
    path: str
    body: str
    status: int
    at: float


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        sidecar: Sidecar = getattr(self.server, "sidecar")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, reply = sidecar.answer(self.command, self.path, self.headers.get("Content-Type"), body)
        sidecar.calls.append(Call(self.command, self.path, body, status, time.monotonic()))
        text = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(text), text))

    do_PATCH = do_POST

    def log_message(self, *_: Any) -> None:
        pass


class Sidecar:
    """Holds its port from the beginning, and refuses connections until it is started."""

    def __init__(self, counters: tuple[str, ...] = ("players",)) -> None:
        self.calls: list[Call] = []
        self.broken: set[str] = set()  # Paths that answer 500.
        self._declared = counters
        self._states = [(0.0, "Scheduled")]
        self._server: Optional[ThreadingHTTPServer] = None
        self._holder = socket.socket()
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind(("127.0.0.1", 0))
        self.port: int = self._holder.getsockname()[1]
        self.counters: dict[str, dict[str, int]] = {}

    def start(self) -> "Sidecar":
        """Counters begin anew each time, as if the last update had not been passed on."""
        self.counters = {name: {"count": 0, "capacity": 1000} for name in self._declared}
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        setattr(self._server, "sidecar", self)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def start_mute(self) -> socket.socket:
        """Takes connections and answers none."""
        self._holder.listen(64)
        return self._holder

    def stop(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def close(self) -> None:
        self.stop()
        self._holder.close()

    @property
    def state(self) -> str:
        """A change is only queued when its request is answered."""
        return [state for due, state in self._states if due <= time.monotonic()][-1]

    def seen(self, path: str, status: int = 200) -> list[Call]:
        return [call for call in self.calls if call.path == path and call.status == status]

    def answer(self, method: str, path: str, content_type: Optional[str], body: str) -> tuple[int, dict[str, Any]]:
        if content_type != "application/json" or not body:
            return 400, {"message": "expected a body of JSON"}
        fields = json.loads(body)
        if path in self.broken:
            return 500, {"code": 2, "message": "passing trouble"}
        if method == "PATCH" and path.startswith(COUNTERS):
            return self._update_counter(path.removeprefix(COUNTERS), fields)
        if method != "POST" or path not in ("/health", *STATES):
            return 404, {"code": 5, "message": "Not Found"}
        if path in STATES:
            self._states.append((time.monotonic() + STATE_DELAY, STATES[path]))
        return 200, {}

    def _update_counter(self, name: str, fields: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        if name not in self.counters:
            return 500, {"code": 2, "message": f"counter not found: {name}"}
        if not all(isinstance(value, str) for value in fields.values()):
            return 400, {"message": "64-bit integers are strings"}
        counter = {key: int(fields.get(key, value)) for key, value in self.counters[name].items()}
        if not 0 <= counter["count"] <= counter["capacity"]:
            return 500, {"code": 2, "message": "out of range"}
        self.counters[name] = counter
        return 200, {"name": name, **{key: str(value) for key, value in counter.items()}}
