"""The public benchmark checks its client, counts as it says, and reads trace files as people save them."""

import gzip
import json
import math
import subprocess

from harness import BIN, PATIENCE, EndToEnd

HEADER = "tick,id,x,y,z,yaw,pitch\n"
QUATERNION_HEADER = "tick,id,x,y,z,qx,qy,qz,qw\n"
MOVING = ["asteroids", "move-y", "move-all", "wander"]
MESSAGES = ["effects", "events", "requests", "input"]


def walkers(columns="tick,id,x,y,z,yaw,pitch", first_tick=0):
    """90 ticks. Object 0 moves throughout, 1 trembles by less than a step, and 2 moves in ticks 40 to 59."""
    rows = []
    for tick in range(90):
        rows.append({"tick": tick, "id": 0, "x": tick / 4, "y": -2.5, "yaw": round(math.sin(tick / 9), 4)})
        rows.append({"tick": tick, "id": 1, "x": 7 + tick % 2 / 1000, "y": 1, "yaw": 0})
        if 40 <= tick < 60:
            rows.append({"tick": tick, "id": 2, "x": 3, "y": tick / 2, "yaw": -3.1416})
    lines = [",".join(str({**row, "tick": row["tick"] + first_tick}.get(name, "")) for name in columns.split(","))
             for row in rows]
    return "\n".join([columns, *lines, ""])


def each_line(text, change):
    return "".join(f"{change(line)}\n" for line in text.splitlines())


class Benchmark(EndToEnd):
    def run_program(self, *arguments, given=b""):
        command = [BIN / "replicate-bench-public", *map(str, arguments)]
        return subprocess.run(command, input=given, capture_output=True, timeout=PATIENCE)

    def figures(self, *arguments, given=b""):
        result = self.run_program(*arguments, "--json", given=given)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def file_of(self, content):
        path = self.folder / "trace.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def trace(self, content, *arguments):
        (figures,) = self.figures("--trace", self.file_of(content), *arguments)
        return figures

    def assert_fails(self, status, message, *arguments):
        result = self.run_program(*arguments)
        self.assertEqual((result.returncode, result.stdout), (status, b""), result.stderr)
        self.assertIn(message, result.stderr.decode())


class Scenes(Benchmark):
    def test_every_replica_and_message_is_checked(self):
        plays = self.figures("--seconds", 1)
        self.assertEqual([(play["scene"], play["round_trip_ms"]) for play in plays],
                         [("asteroids", 0), *((scene, 100) for scene in MOVING + MESSAGES)])
        for play in plays:
            with self.subTest(play["scene"]):
                # The warm-up of ten seconds is checked too.
                least = 250 * 10 * play["ticks"] if play["scene"] in MOVING else play["sent"] - 1
                self.assertGreaterEqual(play["checked"], max(least, 20))

    def test_the_client_is_right_under_loss_at_each_wire_level(self):
        for level in (1, 2):
            self.assertEqual(len(self.figures("--seconds", 1, "--loss", 0.3, "--seed", 5, "--wire-level", level)), 9)

    def test_level_1_costs_what_release_1_0_did(self):
        (effects,) = self.figures("effects", "--seconds", 1, "--wire-level", 1)
        self.assertEqual((effects["sent"], round(effects["bytes_each"])), (3000, 96))
        # A tick of move-y fits one packet, whose headers are 57 bytes.
        (move_y,) = self.figures("move-y", "--seconds", 1, "--wire-level", 1)
        self.assertAlmostEqual(move_y["wire_kb_per_second"] - move_y["payload_kb_per_second"], 1.14, delta=0.02)

    def test_a_seed_repeats_and_another_differs(self):
        first, again, other = (self.figures("wander", "--seconds", 1, "--seed", seed) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_the_table_has_the_published_figures_and_the_caveat(self):
        text = self.run_program("wander", "--seconds", 1, "--round-trip", 40).stdout.decode()
        self.assertRegex(text, r"wander +\| with headers \| +40 \| +[\d.]+ \| 96, Netick \(unverified: 85, Fusion 2\)")
        self.assertIn("close and not exact", text)

    def test_wrong_usage_is_explained(self):
        self.assert_fails(2, 'unknown scene "walk"; choose asteroids', "walk")
        self.assert_fails(2, "unexpected argument 'move-y'", "wander", "move-y")
        self.assert_fails(2, "need --trace", "--rate", 60)
        self.assert_fails(2, "cannot go with a scene", "wander", "--trace", "-")
        self.assert_fails(2, "no wire level 200", "--wire-level", 200)
        self.assert_fails(2, "--publish needs every scene", "--publish", "--loss", 0.1)


class Traces(Benchmark):
    def test_an_update_is_a_spawn_or_a_change_of_a_step_after_the_first_third(self):
        figures = self.trace(walkers())
        self.assertEqual((figures["ticks"], figures["updates"]), (60, 60 + 20))
        self.assertAlmostEqual(figures["bytes_per_update"], figures["bytes"] / 80, places=2)
        self.assertGreaterEqual(figures["checked"], 2 * 90 + 20)

    def test_an_overlay_plays_the_spans_at_once(self):
        figures = self.trace(walkers(), "--overlay", 3)
        self.assertEqual((figures["ticks"], figures["updates"]), (20, 3 * 20 + 20))

    def test_quaternions_are_played_under_loss_and_a_negated_one_is_no_change(self):
        rows = [f"{tick},0,1,2,3,0,{math.sin(tick / 10)},0,{math.cos(tick / 10)}\n"
                f"{tick},1,1,2,3{f',{(-1) ** tick / 2}' * 4}\n" for tick in range(90)]
        self.assertEqual(self.trace(QUATERNION_HEADER + "".join(rows), "--loss", 0.3, "--rate", 60)["updates"], 60)

    def test_a_file_gives_the_same_result_however_it_was_saved(self):
        text = walkers()
        clean = self.trace(text)
        forms = {
            "gzip": gzip.compress(text.encode()),
            "byte order mark": text.encode("utf-8-sig"),
            "UTF-16": text.encode("utf-16"),
            "gzipped UTF-16": gzip.compress(text.encode("utf-16-be")),
            "CRLF": text.replace("\n", "\r\n"),
            "no last newline": text.rstrip(),
            "blank lines": "\n" + text.replace("\n", "\n \n,,,\n"),
            "spaces": text.replace(",", " , "),
            "quotes": each_line(text, lambda line: '"' + line.replace(",", '","') + '"'),
            "tabs": text.replace(",", "\t"),
            "semicolons and decimal commas": text.replace(",", ";").replace(".", ","),
            "capitals": text.upper(),
            "a separator after each line": each_line(text, lambda line: line + ","),
            "row numbers": "," + text.rstrip().replace("\n", "\n9,"),
            "other columns": walkers("yaw,y,id,x,tick"),
            "empty quaternions": walkers("tick,id,x,y,z,yaw,pitch,qx,qy,qz,qw"),
            "a late first tick": walkers(first_tick=4_000_000_000),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.trace(content), clean)
        for name in ("gzip", "CRLF"):
            content = forms[name]
            given = content.encode() if isinstance(content, str) else content
            self.assertEqual(self.figures("--trace", "-", given=given), [clean])

    def test_an_unknown_column_is_ignored_with_a_warning(self):
        result = self.run_program("--trace", self.file_of(walkers("tick,kind,id,x,y,yaw")), "--json")
        self.assertIn(b"ignoring these unknown columns: 'kind'", result.stderr)
        self.assertEqual(json.loads(result.stdout), self.trace(walkers()))

    def test_a_bad_row_is_refused_with_its_line_and_cause(self):
        rows = {
            "4,1,0,0,0,0,0": "tick 4 follows tick 5; sort the rows",
            "7,0,0,0,0,0,0": "object 0 has no row in tick 6",
            "5,0,0,0,0,0,0": "object 0 has a second row in tick 5",
            "6,0,nan,0,0,0,0": "x is 'nan'",
            "6,0,0,1 m,0,0,0": "y is '1 m'",
            "6,0,0,0,-513,0,0": "z is '-513', and must be a position in metres, from -512 to 512",
            "6,0,0,0,0,90,0": "yaw is '90', and must be an angle in radians",
            "6,0,,0,0,0,0": "x is empty in only some rows of object 0",
            "6.5,0,0,0,0,0,0": "tick is '6.5', and must be a whole number",
            "1e30,1,0,0,0,0,0": "tick is '1e30'",
            "2000000000,1,0,0,0,0,0": "tick 2000000000 follows tick 5, and at most 1000 ticks in a row may be empty",
            "6,99999999999999999999,0,0,0,0,0": "id is '99999999999999999999'",
            "6,-1,0,0,0,0,0": "id is '-1'",
            "6,0,0,0": "the row has 4 cells, and the header has 7",
            "6,0,0,5,0,0,0,0": "the row has 8 cells",
            '6,0,"0,0,0,0,0': "a quote is not closed",
            "0" * 70_000: "the line is longer than",
        }
        for row, cause in rows.items():
            with self.subTest(cause):
                path = self.file_of(f"{HEADER}5,0,0,0,0,0,0\n\n{row}\n")
                self.assert_fails(1, f"{path}, line 4: {cause}", "--trace", path)

    def test_a_bad_file_is_refused_with_its_cause(self):
        files = {
            "is empty": "",
            "has a header but no rows": HEADER,
            "line 1: there is no column named tick; begin with a header": "0,0,1,2,3,0,0\n",
            "line 1: there is no column named id": "tick,x\n",
            "line 1: there are two columns named x": "tick,id,x,X\n",
            "line 2: the quaternion's length is 0.000": QUATERNION_HEADER + "0,0,0,0,0,0,0,0,0\n",
            "line 3: a trace may have yaw and pitch, or a quaternion": "tick,id,yaw,qw\n0,0,1,\n0,1,,1\n",
            "damaged or cut short": gzip.compress(walkers().encode())[:-20],
            "has 2 ticks, and needs at least 3": "tick,id,x\n0,0,1\n1,0,2\n",
            "nothing in the trace changes": "tick,id,x\n0,0,1\n1,0,1\n2,0,1\n",
            "at most 1000000 ticks": "tick,id\n" + "".join(f"{i * 1000},{i}\n" for i in range(1001)),
            "more than 10000 objects at once": "tick,id\n0,0\n" + "".join(f"2,{i + 1}\n" for i in range(10_001)),
        }
        for cause, content in files.items():
            with self.subTest(cause):
                self.assert_fails(1, cause, "--trace", self.file_of(content))
        self.assert_fails(1, "cannot open", "--trace", self.folder / "missing.csv")
        self.assert_fails(1, "cannot read", "--trace", self.folder)
        path = self.file_of(walkers())
        self.assert_fails(1, "needs at least 93 for an overlay of 31", "--trace", path, "--overlay", 31)

    def test_a_client_that_falls_behind_without_loss_fails_the_run(self):
        """Updates that never fitted the budget would otherwise count as free."""
        rows = [f"{tick},{i},{i * 37 % 500},{i * 91 % 500},{i * 53 % 500}\n"
                for tick, ids in ((0, [0]), (2, range(1, 10_001))) for i in ids]
        path = self.file_of("tick,id,x,y,z\n" + "".join(rows))
        self.assert_fails(1, "the client is behind the host", "--trace", path)
