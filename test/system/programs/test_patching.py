"""Older schemas on the command line: the generator's checks, and the server's flag and figures."""

import json

from harness import SOURCE, EndToEnd, wait_for_accepted
from web import ON_LOOPBACK, ask, http_port, read_metrics

CUBES = SOURCE / "examples" / "cubes" / "cubes.fbs"
GAME = 'include "replicate.fbs";\ninclude "parts.fbs";\ntable Hero (object) {{\n  part: Part;\n{}}}\n'


class Generator(EndToEnd):
    def write(self, folder, fields, part="table Part { heat: ubyte; }"):
        (self.folder / folder).mkdir()
        if part:
            (self.folder / folder / "parts.fbs").write_text(part)
        path = self.folder / folder / "game.fbs"
        path.write_text(GAME.format("".join(f"  {field};\n" for field in fields)))
        return path

    def generate(self, status, *arguments):
        process = self.start("replicate-gen", *arguments)
        self.assertEqual(process.wait(), status, process)
        return process

    def test_a_check_lists_every_breaking_change_with_its_line(self):
        first, second = self.write("1", ["a: int", "b: int"]), self.write("2", ["a: int", "b: int", "c: int"])
        self.assertIn("compatible", self.generate(0, second, "--check-against", first).out)
        third = self.write("3", ["a: long", "b: int"], "\ntable Part { heat: ubyte = 1; }")
        said = self.generate(1, third, "--check-against", first, "--check-against", second).err
        before, after = said.split(f"a client that has {second}")
        for text in (before, after):
            self.assertIn(f"{third}:5: error: Hero.a: its type has changed from `int` to `long`", text)
            self.assertIn(f"{third.with_name('parts.fbs')}:2: error: Part.heat: its default has changed", text)
        self.assertNotIn("Hero.c", before)
        self.assertIn(f"{third}:3: error: Hero.c: it has been removed", after)

    def test_a_schema_that_cannot_be_accepted_gets_no_header(self):
        old, new, out = self.write("1", ["a: int"]), self.write("2", ["a: long"]), self.folder / "out"
        self.generate(1, new, "--accept", old, "-o", out)
        self.assertFalse(out.exists())
        self.assertIn("add -o DIR", self.generate(2, new, "--accept", old).err)

    def test_an_object_that_is_sent_to_everyone_for_want_of_a_position_is_pointed_out(self):
        unplaced = self.write("1", [])
        self.assertIn(f"{unplaced}:3: note: Hero has no `position`", self.generate(0, unplaced, "-o", self.folder).err)
        placed = self.write("2", [], "struct V { x: float; y: float; } table Part { at: V (position); }")
        self.assertEqual(self.generate(0, placed, "-o", self.folder).err, "")

    def test_the_header_depends_on_all_that_an_accepted_schema_includes(self):
        old, new = self.write("1", ["a: int"]), self.write("2", ["a: int", "b: int"])
        self.generate(0, new, "--accept", old, "-o", self.folder, "--depfile", self.folder / "deps")
        self.assertIn(str(old.with_name("parts.fbs")), (self.folder / "deps").read_text())

    def test_an_older_schema_never_includes_todays_files(self):
        old, new = self.write("1", ["a: int"], part=None), self.write("2", ["a: int"])
        self.assertIn("parts.fbs", self.generate(1, new, "-I", new.parent, "--check-against", old).err)


class Server(EndToEnd):
    def older_cubes(self, name, *changes):
        text = CUBES.read_text()
        for newer, older in changes:
            self.assertIn(newer, text)
            text = text.replace(newer, older)
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_it_serves_and_counts_the_clients_of_each_accepted_schema(self):
        first = self.older_cubes("1.fbs", (", Gem }", " }"), ("  deaths: ushort;\n", ""))
        second = self.older_cubes("2.fbs", (", Gem }", " }"))
        config = self.folder / "server.ini"
        config.write_text(f"accept-schema = {first}\naccept-schema = {second}\n")
        server = self.start_server(*ON_LOOPBACK, "--config", config)
        bots = [self.start_client("bots", server, "--count", 2, "--schema", first), self.start_client("bots", server)]
        for each in bots:
            wait_for_accepted(each, 2)
        port = http_port(server)

        schemas = json.loads(ask(port, "/api/status").text)["schemas"]
        # The module itself accepts the schema of Cubes' first release, which is listed second.
        self.assertEqual([schema["clients"] for schema in schemas], [1, 0, 2, 0])
        own, _, older, _ = (schema["fingerprint"] for schema in schemas)
        self.assertIn(f"accepting clients that have the older schema {older}", server.err)
        self.assertCountEqual([client["schema"] for client in json.loads(ask(port, "/api/clients").text)["clients"]],
                              [own, older, older])
        sample = f'schema_clients{{fingerprint="{older}",current="false"}}'
        self.assertEqual(read_metrics(port)[sample], 2)
        self.assertEqual(bots[0].stop()["dropped"], 0)
        server.wait_until("the older clients to go", lambda: read_metrics(port)[sample] == 0)
        self.assertEqual(read_metrics(port)[f'schema_clients{{fingerprint="{own}",current="true"}}'], 1)

    def test_a_player_whose_schema_is_not_accepted_is_told_to_update(self):
        old = self.older_cubes("old.fbs", (", Gem }", " }"))
        self.assert_fails(self.start_client("watch", self.start_server(), "--schema", old), 1, "too old.*update it")

    def test_it_does_not_start_with_a_schema_that_it_cannot_serve(self):
        old = self.older_cubes("old.fbs", ("gems: ushort", "gems: ubyte"))
        for path, cause in ((old, "PlayerController.gems: its type has changed"), (self.folder / "none", "not load")):
            server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--accept-schema", path)
            self.assertEqual(server.wait(), 1, server)
            self.assertIn(cause, server.err)
            self.assertIn(f"cannot accept the schema {path}", server.err)
