"""A server with its inspector, for the tests of the API and of the page."""

import json
import os
import struct
import urllib.error
import urllib.request
from pathlib import Path

from harness import EndToEnd

MEADOW = ("--game", os.environ["REPLICATE_MEADOW"])
MEADOW_SCHEMA = ("--schema", Path(__file__).with_name("meadow.fbs"))
JOURNAL = ("--game", Path(MEADOW[1]).with_stem("journal"))
JOURNAL_SCHEMA = ("--schema", Path(__file__).with_name("journal.fbs"))
CAVES = ("--game", Path(MEADOW[1]).with_stem("caves"))
CAVES_SCHEMA = ("--schema", Path(__file__).with_name("caves.fbs"))
REALM = ("--game", Path(MEADOW[1]).parents[1] / "programs/realm_game.so")
UNSEEN = 0xFFFF


class Inspected(EndToEnd):
    token = ""

    def serve(self, *arguments, http="127.0.0.1:0"):
        self.server = self.start_server("--http", http, *arguments)
        self.origin = self.server.wait_for(r"inspector .* at (http://127\.0\.0\.1:\d+)").group(1)

    def serve_again(self, *arguments):
        """Ends the server without a goodbye, if it still runs, and starts another at the same HTTP address."""
        self.server.kill()
        self.serve(*arguments, http=self.origin.removeprefix("http://"))

    def require_token(self, token):
        """Makes the requests use this token, and returns the options that make a server ask for it."""
        self.token = token
        path = self.folder / "token"
        path.touch(0o600)
        path.write_text(token)
        return "--http-token", path

    def admit_user(self, user):
        """The options of a server that asks for connect tokens, and those of a client that has one for this user."""
        key, token = self.folder / "key", self.folder / "user"
        for arguments in (("--make-keys", key), ("--signing-key", key, "--user", user, "--audience", "test")):
            process = self.start("replicate-server", "token", *arguments)
            self.assertEqual(process.wait(), 0, process)
        token.write_text(process.out)
        return ("--token-key", f"{key}.pub", "--token-audience", "test"), ("--token-file", token)

    def ask(self, path, method="GET"):
        """Makes a request, and returns the status and the body."""
        headers = {"X-Replicate": "1", **({"Authorization": f"Bearer {self.token}"} if self.token else {})}
        request = urllib.request.Request(self.origin + path, method=method, headers=headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def api(self, path, method="GET"):
        status, body = self.ask(f"/api/{path}", method)
        self.assertEqual(status, 200, body)
        return json.loads(body)

    def until(self, what, check):
        return self.server.wait_until(what, check)

    def type_named(self, name):
        return next(kind for kind in self.api("schema")["types"] if kind["name"] == name)

    def objects_of(self, name):
        return self.api(f"objects?type={self.type_named(name)['id']}")["objects"]

    def wait_for_clients(self, count):
        def ready():
            clients = [client for client in self.api("clients")["clients"] if client["state"] == "ready"]
            return clients if len(clients) == count else None

        return self.until(f"{count} ready clients", ready)

    def map(self, query=""):
        """Returns the map's JSON header, and (x, y, type's index, staleness) for each object by id."""
        status, body = self.ask(f"/api/map?{query}")
        self.assertEqual(status, 200, body)
        start = 4 + int.from_bytes(body[:4], "little")
        head = json.loads(body[4:start])
        count = head["points"]
        values = struct.unpack(f"<{count}Q{2 * count}f{2 * count}H", body[start:])
        return head, {str(values[i]): values[count + i::count] for i in range(count)}
