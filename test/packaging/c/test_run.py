"""examples/c against the installed server. REPLICATE_C_EXAMPLE names the program."""

import os
import re

from harness import BIN, EndToEnd, address_of, read_dump

EXAMPLE = os.environ["REPLICATE_C_EXAMPLE"]
SCHEMA = BIN.parent / "share/replicate/schemas/cubes.fbs"


def printed(output, table):
    """The fields in each line about that table."""
    lines = re.findall(rf"^cubes\.{table}( .*)", output, re.MULTILINE)
    return [dict(re.findall(r" (\S+)=(.*?)(?= \S+=|$)", line)) for line in lines]


class Example(EndToEnd):
    def test_it_reads_by_name_steers_and_is_refused(self):
        dump = self.folder / "dump"
        server = self.start_server("--dump", dump, "--", "--modifications", 5)
        client = self.start(EXAMPLE, SCHEMA, address_of(server))
        self.assertEqual(client.wait(), 0, client)
        totals = server.stop()
        self.assertEqual(totals["joined"], 1)

        [level] = read_dump(dump, "cubes.Modifications")
        entries = [
            {"entries[].cell.x": str(entry["cell"]["x"]), "entries[].cell.y": str(entry["cell"]["y"]),
             "entries[].material": "Brick"}
            for entry in level["entries"][:3]
        ]
        self.assertEqual(printed(client.out, "Modifications"), [{"entries": "[5]"}, *entries])
        [thing] = printed(client.out, "Thing")
        self.assertIn(thing["species"], {thing["species"] for thing in read_dump(dump, "cubes.Thing")})

        before, *_, after = printed(client.out, "Player")
        self.assertEqual((before["name"], before["health"], before["yaw"]), ("Plain C", "100", "0"))
        self.assertAlmostEqual(float(after["yaw"]), 1.5, places=2)
        self.assertGreater(float(after["at.y"]), float(before["at.y"]))
        controller = printed(client.out, "PlayerController")[0]
        self.assertRegex(controller["player"], r"^#[1-9]\d*$")
        self.assertEqual(controller["cubes"], "40")
        self.assertIn("cubes.AddController: accepted\n", client.out)
        self.assertEqual(client.out.splitlines()[-1], "cubes.PlaceCube: refused, BadMaterial")

    def test_a_field_that_the_schema_lacks_is_named(self):
        renamed = self.folder / "renamed.fbs"
        renamed.write_text(SCHEMA.read_text().replace("  name: string", "  nickname: string"))
        _, address = self.hold_socket()
        self.assert_fails(self.start(EXAMPLE, renamed, address), 1, 'Hello has no field "name"; it has nickname')

    def test_another_schema_is_turned_away(self):
        changed = self.folder / "changed.fbs"
        changed.write_text(SCHEMA.read_text().replace("seed: uint", "seed: ulong"))
        self.assert_fails(self.start(EXAMPLE, changed, address_of(self.start_server())), 1, "schema")

    def test_a_missing_schema_is_named(self):
        _, address = self.hold_socket()
        self.assert_fails(self.start(EXAMPLE, self.folder / "absent.fbs", address), 1, "absent.fbs")
