"""examples/python, a client that shares no code with the library, against a real server."""

import importlib
import json
import math
import re
import subprocess
import sys

from harness import SOURCE, EndToEnd, address_of
from web import ON_LOOPBACK, ask, http_port

EXAMPLE = SOURCE / "examples/python"
CUBES = SOURCE / "examples/cubes/cubes.fbs"
VIEW_RADIUS = 40
# A modification takes four bytes, so the level takes some twenty packets.
MODIFICATIONS = 5000
PUBLIC_FIELDS = {
    "cubes.GameInfo": {"seed"},
    "cubes.Modifications": {"entries"},
    "cubes.PlayerController": {"player", "cubes", "gems", "kills", "deaths"},
    "cubes.Player": {"at", "yaw", "pitch", "dead", "health", "name"},
    "cubes.Thing": {"at", "yaw", "species"},
}


def objects_in(dump):
    return {entry["id"]: entry for entry in map(json.loads, dump.read_text().splitlines())}


def place(entry):
    return tuple(entry["fields"]["at"].values())


def reports(client, state):
    """The player's x and y, and the count of modifications, from each line in that state."""
    found = re.findall(rf"^{state} at (\S+) (\S+) .* (\d+) modifications$", client.out, re.MULTILINE)
    return [((float(x), float(y)), int(count)) for x, y, count in found]


class PythonClient(EndToEnd):
    def setUp(self):
        super().setUp()
        self.generated = self.folder / "generated"
        subprocess.run(["flatc", "--python", "--gen-object-api", "-I", SOURCE / "schemas", "-o", self.generated,
                        SOURCE / "schemas/protocol.fbs", CUBES], check=True)
        generator = self.start("replicate-gen", CUBES, "-o", self.generated)
        self.fingerprint = generator.wait_for(r"fingerprint ([0-9a-f]{16})$").group(1)

    def start_python(self, server, *arguments):
        return self.start(sys.executable, "-Bu", EXAMPLE / "main.py", address_of(server), "--fingerprint",
                          self.fingerprint, *arguments, variables={"PYTHONPATH": str(self.generated)})

    def assert_holds_its_view(self, host, replicas):
        [me] = [entry for entry in host.values() if entry["fields"].get("name") == "Python"]
        in_view = {
            id for id, entry in host.items()
            if entry["type"] in ("cubes.GameInfo", "cubes.Modifications") or id == me["fields"]["controller"]
            or ("at" in entry["fields"] and math.dist(place(entry), place(me)) < VIEW_RADIUS)
        }
        self.assertGreater(len(in_view), 20)
        self.assertEqual(in_view - replicas.keys(), set())
        for id, entry in replicas.items():
            own = {"velocity", "controller"} if id == me["id"] else set()
            self.assertEqual(set(entry["fields"]), PUBLIC_FIELDS[entry["type"]] | own, id)

    def test_it_mirrors_resyncs_moves_and_is_refused_at_ten_percent_loss(self):
        host_dump, python_dump = self.folder / "host", self.folder / "python"
        server = self.start_server(*ON_LOOPBACK, "--dump", host_dump, "--", "--modifications", MODIFICATIONS)
        bots = self.start_client("bots", server, "--count", 8)
        bots.wait_for("8 ready")
        client = self.start_python(server, "--loss", 0.1, "--dump", python_dump)

        def has_walked_and_seen_a_patch():
            seen = reports(client, "walking")
            return any(math.dist(at, seen[0][0]) > 2 for at, _ in seen) and seen[-1][1] > seen[0][1]

        client.wait_until("a walk and a change to the level", has_walked_and_seen_a_patch)
        ask(http_port(server), "/api/pause", {"X-Replicate": "1"}, "POST")
        client.wait_until("three seconds of the pause", lambda: len(reports(client, "paused")) > 3)
        totals = server.stop()
        self.assertEqual(client.wait(), 0, client)

        self.assertEqual((totals["joined"], totals["dropped"]), (9, 0))
        self.assertIn("resynced: the seed is 1\n", client.out)
        self.assertGreater(totals["resyncs"], 0)
        self.assertIn("cubes.Respawn: Refused, StillAlive\n", client.out)
        self.assertGreaterEqual(reports(client, "paused")[-1][1], MODIFICATIONS)
        compare = self.start("replicate-client", "compare", host_dump, python_dump)
        self.assertEqual(compare.wait(), 0, compare)
        self.assert_holds_its_view(objects_in(host_dump), objects_in(python_dump))

    def test_the_host_counts_the_one_resync_on_a_clean_link(self):
        server = self.start_server()
        self.start_python(server).wait_for("^resynced")
        self.assertEqual(server.stop()["resyncs"], 1)

    def test_it_joins_only_the_pinned_server(self):
        server = self.start_server()
        key = server.wait_for(r"x25519-public:[0-9a-f]{64}").group()
        self.assert_fails(self.start_python(server, "--server-key", "x25519-public:" + "12" * 32), 1, key)
        self.start_python(server, "--server-key", key).wait_for("^ready")
        self.assertEqual(server.stop()["joined"], 1)

    def test_it_says_why_it_was_turned_away(self):
        # The host names its own schema, which has more than the cubes.fbs that it accepts.
        generator = self.start("replicate-gen", CUBES, CUBES.with_name("kill_cam.fbs"), "-o", self.generated)
        right, self.fingerprint = generator.wait_for(r"fingerprint ([0-9a-f]{16})$").group(1), "0" * 16
        self.assert_fails(self.start_python(self.start_server()), 1, rf"host's fingerprint is {right}.*\(code 6\)")
        self.assert_fails(self.start_python(self.start_server("--plain")), 1, r"\(code 18\)")

    def test_the_host_reads_a_join_in_pieces(self):
        build_id = "".join(map(str, range(1000)))
        self.start_python(self.start_server("--build-id", build_id), "--build-id", build_id).wait_for("^ready")

    def test_it_joins_pieces_which_cubes_is_too_terse_to_send(self):
        sys.path += [str(EXAMPLE), str(self.generated)]
        pieces, tables = map(importlib.import_module, ("pieces", "tables"))
        joiner = pieces.Joiner()
        for size in (3000, 2500):
            envelope = tables.wrap("Message", body=bytes(i % 251 for i in range(size)))
            joined = [joiner.add(tables.unwrap(packet)[1]) for packet in pieces.cut(envelope)]
            self.assertEqual(joined, [None, None, envelope])
