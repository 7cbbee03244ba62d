"""Help, versions, and one clear line with the right status for each thing that can go wrong."""

import re

from harness import SOURCE, EndToEnd, address_of

PROGRAMS = ("replicate-server", "replicate-client", "replicate-gen", "replicate-bench", "lockstep")
CLIENT_COMMANDS = ("watch", "bots")
COMMANDS = [(program,) for program in PROGRAMS] + [("replicate-client", name) for name in (*CLIENT_COMMANDS, "compare")]
COMMANDS += [("replicate-server", "keygen"), ("replicate-client", "play")]
FAILURE = 1
WRONG_USAGE = 2


class CommandLines(EndToEnd):
    def test_help(self):
        for command in COMMANDS:
            with self.subTest(command):
                process = self.start(*command, "--help")
                self.assertEqual(process.wait(), 0, process)
                self.assertIn(f"Usage: {' '.join(command)}", process.out)

    def test_version(self):
        for program in PROGRAMS:
            with self.subTest(program):
                process = self.start(program, "--version")
                self.assertEqual(process.wait(), 0, process)
                self.assertRegex(process.out, rf"\A{program} \d+\.\d+\.\d+\n\Z")

    def test_an_unknown_flag(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.assert_fails(self.start(*command, "--frobnicate"), WRONG_USAGE, "--frobnicate")

    def test_a_busy_port(self):
        _, address = self.hold_socket()
        server = self.start("replicate-server", "--listen", address)
        self.assert_fails(server, FAILURE, re.escape(address) + ".*in use")

    def test_a_missing_module(self):
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--game", self.folder / "absent.so")
        self.assert_fails(server, FAILURE, "absent.so")

    def test_a_bad_argument_for_the_game(self):
        for arguments in (["--seed"], ["--seed", "-1"], ["--modifications", "999999"], ["--colour", "red"],
                          ["--delay", "5"], ["--spectators", "nowhere"], ["--delay", "601"]):
            with self.subTest(arguments):
                server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--", *arguments)
                self.assert_fails(server, FAILURE, arguments[0])

    def test_a_missing_schema(self):
        _, address = self.hold_socket()
        absent = self.folder / "absent.fbs"
        self.assert_fails(self.start("replicate-gen", absent, "-o", self.folder), FAILURE, "absent.fbs")
        self.assert_fails(self.start("replicate-client", "watch", address, "--schema", absent), FAILURE, "absent.fbs")

    def test_an_unreachable_server(self):
        _, address = self.hold_socket()
        for client in [self.start("replicate-client", command, address) for command in CLIENT_COMMANDS]:
            self.assert_fails(client, FAILURE, re.escape(address))

    def test_a_full_server(self):
        server = self.start_server("--max-clients", 1)
        first = self.start_client("watch", server)
        first.wait_for(r"\bready\b")
        self.assert_clients_fail(server, "full")
        self.assertEqual(first.stop()["dropped"], 0)

    def test_a_wrong_schema(self):
        self.assert_clients_fail(self.start_server(), "schema", "--schema", SOURCE / "examples/minimal/minimal.fbs")

    def test_a_wrong_build_id(self):
        server = self.start_server("--build-id", "monday")
        self.assert_clients_fail(server, "build", "--build-id", "tuesday")
        self.start_client("watch", server, "--build-id", "monday").wait_for(r"\bready\b")

    def assert_clients_fail(self, server, pattern, *arguments):
        for command in CLIENT_COMMANDS:
            with self.subTest(command):
                client = self.start("replicate-client", command, address_of(server), *arguments)
                self.assert_fails(client, FAILURE, pattern)
