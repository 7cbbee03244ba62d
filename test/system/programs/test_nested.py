"""The client tool and the Python example, in a game whose tables nest."""

import importlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from harness import PATIENCE, SOURCE, EndToEnd, address_of, read_dump, wait_for_accepted
from web import ON_LOOPBACK, ask, http_port

GAME = ("--game", Path(os.environ["REPLICATE_TEST_MODULES"]) / "realm_game.so")
OBJECTS = Path(__file__).with_name("realm.fbs")
ORDERS = Path(__file__).with_name("realm_orders.fbs")
SCHEMA = ("--schema", ORDERS)
KEYS = {"realm.Item": "uid", "realm.Stat": "name"}


def pause(server):
    ask(http_port(server), "/api/pause", {"X-Replicate": "1"}, "POST")


def as_in_dump(value, name=""):
    """What a dump of a client that owns nothing would give for one of flatc's objects."""
    if name in ("carver", "keeper"):
        return str(value) if value else None
    if value is None:
        return [] if name in ("items", "runes", "stats", "tags", "errands", "notches") else None
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, int):
        return value
    if hasattr(value, "__len__") and not isinstance(value, dict):
        return [int(element) if name == "notches" else as_in_dump(element) for element in value]
    members = value if isinstance(value, dict) else vars(value)
    hidden = ("shapeType", "price", "seed", "doubt")
    table = {member: as_in_dump(inner, member) for member, inner in members.items() if member not in hidden}
    return {type(value).__name__.removesuffix("T"): table} if name == "shape" else table


class Nested(EndToEnd):
    def assert_matches(self, host_dump, client_dump):
        compare = self.start("replicate-client", "compare", host_dump, client_dump)
        self.assertEqual(compare.wait(), 0, compare)

    def test_bots_fill_every_kind_of_field_and_end_with_what_they_may_see(self):
        host_dump, bots_dump = self.folder / "host", self.folder / "bots"
        server = self.start_server(*GAME, *ON_LOOPBACK, "--dump", host_dump)
        bots = self.start_client("bots", server, *SCHEMA, "--count", 12, "--loss", 0.1, "--dump", bots_dump)
        wait_for_accepted(bots, 150)
        pause(server)
        seen = bots.err.count("connected")
        bots.wait_until("three seconds of the pause", lambda: bots.err.count("connected") > seen + 3)
        self.assertEqual((server.stop()["dropped"], bots.finish()["dropped"]), (0, 0))
        self.assertNotIn("warning", bots.err)
        self.assert_matches(host_dump, bots_dump)

        heroes = read_dump(host_dump, "realm.Hero")
        items = [item for hero in heroes for item in hero["bag"]["items"]]
        self.assertEqual({item["seed"] for item in items}, {5})
        self.assertTrue(any(rune["carver"] for item in items for rune in item["runes"]))
        self.assertTrue(any(hero["guard"] for hero in heroes))
        held = [item for hero in read_dump(bots_dump, "realm.Hero") for item in hero["bag"]["items"]]
        self.assertEqual({("price" in item, "seed" in item) for item in held}, {(True, False), (False, False)})

        travels = [json.loads(text) for text in re.findall(r"travel (\{.*)", server.err)]
        members = {member for travel in travels for token in travel["tokens"] for member in token or ()}
        self.assertEqual(members, {"Ball", "Place", "Word", "Quest"})
        ends = [travel["route"]["to"] for travel in travels if travel["route"]]
        near_home = [end for end in ends if abs(end["x"] - 3000) <= 10 and abs(end["y"] + 2000) <= 10]
        self.assertGreater(len(near_home), len(ends) / 3)

    def test_watch_names_each_entry_that_comes_changes_or_goes(self):
        server = self.start_server(*GAME)
        watch = self.start_client("watch", server, *SCHEMA)
        self.start_client("bots", server, *SCHEMA, "--count", 4)
        for what, field in (("added", r"bag\.items"), ("changed", r"bag\.items"), ("removed", "stats")):
            watch.wait_for(rf'^ +{what} {field}\[\d+] {{"(uid|name)":')

    def test_a_schema_may_include_files_from_another_folder(self):
        apart = self.folder / ORDERS.name
        apart.write_text(ORDERS.read_text())
        server = self.start_server(*GAME)
        self.assert_fails(self.start_client("watch", server, "--schema", apart), 1, "realm.fbs")
        self.start_client("watch", server, "--schema", apart, "--include-dir", ORDERS.parent).wait_for("appeared")

    def join_in_python(self, server):
        generated = self.folder / "generated"
        subprocess.run(["flatc", "--python", "--gen-object-api", "-I", SOURCE / "schemas", "-o", generated,
                        SOURCE / "schemas/protocol.fbs", OBJECTS], check=True)
        fingerprint = self.start("replicate-gen", ORDERS, "-o", generated).wait_for(r"fingerprint (\w{16})$").group(1)
        sys.path += [str(SOURCE / "examples/python"), str(generated)]
        client, link, tables = map(importlib.import_module, ("client", "link", "tables"))
        host, port = address_of(server).split(":")
        joiner = client.Client(link.Link(host, int(port), None, 0.1), ["realm.Hero"], KEYS)
        joiner.join(int(fingerprint, 16), tables.make("realm.Guard"), None)  # Any empty table will do for the hello.
        return joiner

    def test_the_python_example_applies_patches_at_every_depth(self):
        host_dump, python_dump = self.folder / "host", self.folder / "python"
        server = self.start_server(*GAME, *ON_LOOPBACK, "--dump", host_dump)
        client = self.join_in_python(server)
        bots = self.start_client("bots", server, *SCHEMA, "--count", 6)
        deadline = time.monotonic() + PATIENCE
        while max(map(int, re.findall(r"(\d+) accepted", bots.err)), default=0) < 120:
            self.assertLess(time.monotonic(), deadline, bots)
            client.step()
        pause(server)
        for _ in range(120):
            client.step()
        self.assertEqual(server.stop()["dropped"], 0)

        self.assertEqual(len(client.mirror.slots), 7)
        python_dump.write_text("".join(
            json.dumps({"id": str(replica.id), "type": replica.type, "fields": as_in_dump(replica.fields)}) + "\n"
            for replica in client.mirror.slots.values()))
        self.assert_matches(host_dump, python_dump)
