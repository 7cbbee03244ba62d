"""What worked with a release still works. docs/testing.md says what to do when one of these fails."""

import os

import abi
import schemas
from harness import SOURCE, EndToEnd
from release import BUILT, FROZEN, HERE, INCLUDES, RELEASE, SDK, WEB_LIBRARY
from release import called, exported, fingerprints, frozen, lockstep_totals, options, output, serve


class Schemas(EndToEnd):
    def test_envelopes_and_film_records_only_grow(self):
        for name in ("protocol.fbs", "film.fbs"):
            old, new = (schemas.load(folder / "schemas" / name) for folder in (SDK, SOURCE))
            self.assertEqual(schemas.breaks(old, new), [])

    def test_a_schema_may_gain_only_what_old_readers_can_skip(self):
        text = """enum E : ubyte { A, B } struct S { a: long; b: int; } table V {} table W {} union U { V }
                  table T { e: E; s: [S]; u: U; n: int = 1; t: string; } root_type T;"""

        def load(old="", new=""):
            (self.folder / "some.fbs").write_text(text.replace(old, new))
            return schemas.load(self.folder / "some.fbs")

        first = load()
        for change in (("A, B", "A, B, C"), ("{ V }", "{ V, W }"), ("string;", "string; more: string;"),
                       ("table V", "table A {} table V")):
            self.assertEqual(schemas.breaks(first, load(*change)), [], change)
        for change in (("A, B", "A"), ("A, B", "A, C, B"), ("ubyte", "ushort"), ("b: int;", "b: int; c: int;"),
                       ("{ V }", "{ V: W }"), ("t: string;", ""), ("string", "string (deprecated)"),
                       ("string", "string (required)"), ("string;", "string; more: string (required);"),
                       ("= 1", "= 2"), ("n: int", "n: uint"), ("[S]", "[V]"), ("e: E;", "first: int; e: E;"),
                       ("root_type T", "root_type V")):
            self.assertNotEqual(schemas.breaks(first, load(*change)), [], change)

    def test_fingerprints_stay(self):
        paths = [FROZEN / "game.fbs", SDK / "cubes.fbs"]
        self.assertEqual(fingerprints(paths, self.folder), frozen("fingerprints.txt"))


class Binary(EndToEnd):
    old = abi.parse((FROZEN / "abi.txt").read_text())
    functions = {name.split()[1] for name in old if name.startswith("function")}

    def need_shared_library(self):
        if os.environ["REPLICATE_LIBRARY"].endswith(".a"):
            self.skipTest("a static library has no table of exports, and no SONAME")

    def test_signatures_layouts_and_values_stay(self):
        self.assertEqual(abi.breaks(self.old, abi.parse(abi.describe(*INCLUDES))), [])

    def test_the_library_exports_the_listed_functions_and_no_more(self):
        listed = (HERE / "symbols.txt").read_text().split()
        self.assertEqual([name for name in listed if not name.startswith("rep_")], [])
        self.assertEqual(self.functions - set(listed), set())
        self.need_shared_library()
        self.assertEqual(exported(), sorted(name for name in listed if WEB_LIBRARY or not name.startswith("rep_web")))

    def test_the_library_keeps_the_name_that_old_programs_ask_for(self):
        self.need_shared_library()
        section = output(os.environ["READELF"], "--dynamic", os.environ["REPLICATE_LIBRARY"])
        self.assertRegex(section, rf"SONAME.*\[libreplicate\.so\.{RELEASE.partition('.')[0]}\]")

    def test_the_frozen_binaries_use_every_function_of_the_release(self):
        self.assertEqual(self.functions - called(), set())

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
            self.assertEqual(self.start(BUILT / f"{kind}_program_{RELEASE}").wait(), 3)

    def test_the_module_is_served_with_the_old_config_and_keys(self):
        for kind in ("frozen", "built"):
            server, _ = serve(self, kind)
            self.assertIn("argument old harbour", server.err)


class CommandLines(EndToEnd):
    def test_no_option_has_gone(self):
        self.assertEqual(set(frozen("options.txt")) - set(options()), set())

    def test_no_key_of_json_has_gone(self):
        self.assertEqual(set(frozen("totals.txt")) - {*serve(self, "frozen")[1], *lockstep_totals(self)}, set())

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
