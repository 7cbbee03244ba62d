"""A fake of the REST interface of the Agones sidecar, on a loopback port that the system picks."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Callable, NamedTuple, Optional

from game_server import CounterUpdate, GameServer

COUNTERS = "/v1beta1/counters/"
STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
# The sidecar answers a change at once, and writes it to the GameServer later.
WRITE_DELAY = 0.3

Answer = tuple[int, dict[str, Any]]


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
        if (self.command, self.path) in sidecar.unanswered:
            self.close_connection = True
            return
        text = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(text), text))

    do_GET = do_PATCH = do_POST

    def log_message(self, *_: Any) -> None:
        pass


class Sidecar:
    """Holds its port from the beginning, and refuses connections until it is started."""

    def __init__(self, counters: tuple[str, ...] = ("players",)) -> None:
        self.game_server = GameServer(counters)
        self.calls: list[Call] = []
        self.broken: set[tuple[str, str]] = set()  # The methods and paths that answer 500.
        self.garbled: set[tuple[str, str]] = set()  # The methods and paths that answer 200 with an empty object.
        # The methods and paths that take effect, and then lose the connection.
        self.unanswered: set[tuple[str, str]] = set()
        self.before_write: Callable[[], None] = lambda: None  # Runs while counter updates wait to be written.
        self._lock = threading.RLock()
        self._queued_state: Optional[str] = None
        self._queued_updates: dict[str, CounterUpdate] = {}
        self._server: Optional[ThreadingHTTPServer] = None
        self._holder = socket.socket()
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind(("127.0.0.1", 0))
        self.port: int = self._holder.getsockname()[1]

    def start(self) -> "Sidecar":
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
        self.forget()

    def forget(self) -> None:
        """What a restart does: changes that were not yet written are lost, and the GameServer stays."""
        with self._lock:
            self._queued_state, self._queued_updates = None, {}

    def close(self) -> None:
        self.stop()
        self._holder.close()

    def allocate(self, seats: int = 0) -> None:
        """Does what a matchmaker's GameServerAllocation does. That writes to the GameServer, and not to the sidecar."""
        with self._lock:
            self.game_server.set_state("Allocated")
            if seats:
                self.game_server.update("players", CounterUpdate(difference=seats))

    def seen(self, path: str, status: int = 200, method: str = "POST") -> list[Call]:
        return [call for call in self.calls if (call.method, call.path, call.status) == (method, path, status)]

    def answer(self, method: str, path: str, content_type: Optional[str], body: str) -> Answer:
        if method != "GET" and (content_type != "application/json" or not body):
            return 400, {"message": "expected a body of JSON"}
        if (method, path) in self.broken:
            return 500, {"code": 2, "message": "passing trouble"}
        if (method, path) in self.garbled:
            return 200, {}
        with self._lock:
            if (method, path) == ("GET", "/gameserver"):
                return 200, self.game_server.describe()
            if method in ("GET", "PATCH") and path.startswith(COUNTERS):
                fields = json.loads(body) if method == "PATCH" else None
                return self._answer_counter(path.removeprefix(COUNTERS), fields)
            if method != "POST" or path not in ("/health", *STATES):
                return 404, {"code": 5, "message": "Not Found"}
            if path in STATES:
                self._queued_state = STATES[path]
                threading.Timer(WRITE_DELAY, self._write).start()
            return 200, {}

    def _answer_counter(self, name: str, fields: Optional[dict[str, Any]]) -> Answer:
        """Both the reply and the check of a change take in the changes that are still queued."""
        if name not in self.game_server.counters:
            return 500, {"code": 2, "message": f"counter not found: {name}"}
        counter = self.game_server.counters[name]
        update = self._queued_updates.get(name, CounterUpdate())
        if fields is not None:
            if not all(isinstance(value, str) for value in fields.values()):
                return 400, {"message": "64-bit integers are strings"}
            count, capacity, difference = (int(fields[key]) if key in fields else None
                                           for key in ("count", "capacity", "countDiff"))
            if count is None and capacity is None and not difference:
                return 500, {"code": 2, "message": "the request changes nothing"}
            update = update.then(CounterUpdate(count, capacity, difference or 0))
            if (count is not None or difference) and not update.fits(counter):
                return 500, {"code": 2, "message": "out of range"}
            self._queued_updates[name] = update
            threading.Timer(WRITE_DELAY, self._write).start()
        return 200, {"name": name, **{key: str(value) for key, value in update.applied_to(counter).items()}}

    def _write(self) -> None:
        with self._lock:
            if self._queued_updates:
                self.before_write()
            if self._queued_state:
                self.game_server.set_state(self._queued_state)
            for name, update in self._queued_updates.items():
                self.game_server.update(name, update)
            self.forget()
