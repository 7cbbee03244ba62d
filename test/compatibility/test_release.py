"""What worked with a release still works. docs/architecture.md says what to do when one of these fails."""

import os
from pathlib import Path

import abi
from harness import SOURCE, EndToEnd
from release import BUILT, FROZEN, HERE, INCLUDE, RELEASE, SESSIONS
from release import exported, fingerprints, frozen, options, output, serve, wire

SDK = BUILT / f"sdk_{RELEASE}"
ENCODINGS = ["packed", "tables"]
KINDS_OF_ENVELOPE = 13
CALM_UNTIL_MS = 3300


def packets(tape: Path, channel: str) -> list[tuple[int, str, bytes]]:
    lines = [line.split() for line in tape.read_text().splitlines()]
    return [(int(at), port, bytes.fromhex(data)) for at, port, _, what, data in lines if what == channel]


def kind_of(envelope: bytes) -> int:
    def number(at: int, size: int) -> int:
        return int.from_bytes(envelope[at:at + size], "little", signed=True)

    table = number(0, 4)
    return envelope[table + number(table - number(table, 4) + 4, 2)]


def calm_updates(tape: Path) -> set[str]:
    """The packed states without their headers, from the part of the match that leaves a scheduler no choice."""
    found = set()
    for at, port, data in packets(tape, "1"):
        bits = int.from_bytes(data, "little") >> 32
        for optional in (22, 12):
            bits >>= 1 + optional * (bits & 1)
        if port != "host" and 1100 < at < CALM_UNTIL_MS:
            found.add(f"{bits:x}")
    return found


def of_side(side: str, lines: list[str]) -> list[str]:
    return [line for line in lines if line.startswith(side)]


class Wire(EndToEnd):
    maxDiff = None

    def test_a_client_reaches_the_recorded_states(self):
        for encoding in ENCODINGS:
            heard = wire(encoding, "client", FROZEN / f"{encoding}.tape")
            self.assertEqual(heard, of_side("client", frozen(f"{encoding}.heard")), encoding)

    def test_a_host_hears_the_recorded_messages_and_inputs(self):
        for encoding in ENCODINGS:
            heard = wire(encoding, "host", FROZEN / f"{encoding}.tape")
            self.assertEqual(heard, of_side("host", frozen(f"{encoding}.heard")), encoding)

    def test_a_host_that_schedules_otherwise_hears_the_same(self):
        heard = wire("packed", "host", FROZEN / "packed.tape", 3000)
        self.assertEqual(heard, of_side("host", frozen("packed.heard")))

    def test_a_ring_player_follows_the_recorded_match(self):
        self.assertEqual(wire("ring", "player", FROZEN / "ring.tape"), frozen("ring.heard"))

    def test_todays_writers_say_the_same(self):
        for session in SESSIONS:
            self.assertEqual(wire(session, "record", self.folder / session), frozen(f"{session}.heard"), session)
        recorded = calm_updates(FROZEN / "packed.tape")
        self.assertGreater(len(recorded), 10)
        self.assertEqual(recorded - calm_updates(self.folder / "packed"), set())

    def test_the_tape_has_every_envelope(self):
        kinds = {kind_of(data) for channel in "012" for _, _, data in packets(FROZEN / "tables.tape", channel)}
        self.assertEqual(kinds, set(range(1, KINDS_OF_ENVELOPE + 1)))

    def test_envelopes_and_film_records_only_grow(self):
        for name in ("protocol.fbs", "film.fbs"):
            output(os.environ["FLATC"], "--conform", SDK / "schemas" / name, "--cpp", "-o", self.folder,
                   SOURCE / "schemas" / name)

    def test_fingerprints_stay(self):
        schemas = [FROZEN / "game.fbs", SDK / "cubes.fbs"]
        self.assertEqual(fingerprints(schemas, self.folder), frozen("fingerprints.txt"))


class Binary(EndToEnd):
    old = abi.parse((FROZEN / "abi.txt").read_text())

    def test_signatures_layouts_and_values_stay(self):
        self.assertEqual(abi.breaks(self.old, abi.parse(abi.describe(INCLUDE))), [])

    def test_the_library_exports_the_listed_functions_and_no_more(self):
        listed = (HERE / "symbols.txt").read_text().split()
        self.assertEqual([name for name in listed if not name.startswith("rep_")], [])
        self.assertEqual({name.split()[1] for name in self.old if name.startswith("function")} - set(listed), set())
        if os.environ["REPLICATE_LIBRARY"].endswith(".a"):
            self.skipTest("a static library has no table of exports")
        self.assertEqual(exported(), sorted(listed))

    def test_a_struct_may_grow_only_past_its_old_end(self):
        old = {"struct s": "16 grows", "member s.size": "0 uint32_t size", "struct t": "4 fixed"}
        self.assertEqual(abi.breaks(old, {**old, "struct s": "24 grows", "member s.b": "16 int b", "value V": "1"}), [])
        for change in ({"member s.b": "12 int b"}, {"struct s": "8 grows"}, {"struct t": "8 fixed"},
                       {"member s.size": "0 uint64_t size"}):
            self.assertEqual(len(abi.breaks(old, {**old, **change})), 1, change)


class Programs(EndToEnd):
    def test_the_program_runs_from_source_and_as_it_was_built(self):
        for kind in ("frozen", "built"):
            program = self.start(BUILT / f"{kind}_program_{RELEASE}", FROZEN, self.folder / "film")
            self.assertEqual(program.wait(), 0, program)

    def test_the_module_is_served_with_the_old_config_and_keys(self):
        for kind in ("frozen", "built"):
            server, keys = serve(self, kind)
            self.assertIn("argument old harbour", server.err)
            self.assertEqual(set(frozen("totals.txt")) - set(keys), set())


class CommandLines(EndToEnd):
    def test_no_option_has_gone(self):
        self.assertEqual(set(frozen("options.txt")) - set(options()), set())

    def test_the_config_file_and_variables_mean_the_same(self):
        server = self.start("replicate-server", "--config", FROZEN / "server.ini", "--print-config",
                            variables={"REPLICATE_MAX_PACKET_RATE": "77"})
        self.assertEqual(server.wait(), 0, server)
        for setting in ("max-clients = 8", "budget = 1000", "timeout = 60", "grace = 2.5", "max-packet-rate = 77"):
            self.assertRegex(server.out, rf"(?m)^{setting}\b")

    def test_exit_statuses_stay(self):
        missing = self.folder / "missing"
        self.assertEqual(self.start("replicate-server", "--listen", "127.0.0.1:0", "--game", missing).wait(), 1)
        self.assertEqual(self.start("replicate-client", "compare", missing, missing).wait(), 1)
        for program in ("replicate-server", "replicate-client"):
            self.assertEqual(self.start(program, "--no-such-option").wait(), 2)
