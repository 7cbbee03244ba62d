"""However a game behaves and whoever reads the log, the server ends in time and says why."""

import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

from harness import BIN, PATIENCE, EndToEnd, inherited_environment, is_sanitized
from sidecar import Sidecar

MODULES = Path(os.environ["REPLICATE_TEST_MODULES"])
FLOOD = 20_000


def numbers_in(log):
    return [int(number) for number in re.findall(r" line (\d+) \.{1000}$", log, re.MULTILINE)]


class MisbehavingGame(EndToEnd):
    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.file = self.folder / "file"

    def launch(self, ways, noexcept):
        arguments = ["--listen", "127.0.0.1:0", "--game", MODULES / f"misbehaving_game_{noexcept}.so"]
        return arguments, {"MISBEHAVE": ways, "MISBEHAVE_FILE": str(self.file)}

    def serve(self, ways, *more, noexcept="true"):
        arguments, variables = self.launch(ways, noexcept)
        return self.start("replicate-server", *arguments, *more, variables=variables)

    def serve_into_a_pipe(self, ways, *more):
        arguments, variables = self.launch(ways, "true")
        environment = {**inherited_environment(), **variables}
        server = subprocess.Popen([BIN / "replicate-server", *arguments, *more], env=environment,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(server.stdout.close)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        return server


class Log(MisbehavingGame):
    def wait_for_the_tick_after_the_flood(self):
        deadline = time.monotonic() + PATIENCE
        while not self.file.exists():
            self.assertLess(time.monotonic(), deadline, "the log has stopped the ticks")
            time.sleep(0.05)

    def test_a_full_pipe_holds_up_neither_the_ticks_nor_the_end(self):
        server = self.serve_into_a_pipe("flood")
        self.wait_for_the_tick_after_the_flood()
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)
        self.assertEqual(self.serve_into_a_pipe("flood", "--seconds", "0.1").wait(PATIENCE), 0)

    def test_totals_that_nobody_reads_are_a_failure_and_no_hang(self):
        self.assertEqual(self.serve_into_a_pipe("flood", "--seconds", "0.1", "--json").wait(PATIENCE), 1)

    def test_what_was_dropped_is_counted_and_the_rest_is_in_order(self):
        server = self.serve_into_a_pipe("flood", "--json")
        self.wait_for_the_tick_after_the_flood()
        lines = []
        while f" line {FLOOD - 1} " not in (line := server.stdout.readline()):
            self.assertTrue(line)
            lines.append(line)
        server.terminate()
        log = "".join(lines) + line + server.stdout.read()
        self.assertEqual(server.wait(PATIENCE), 0)
        kept = numbers_in(log)
        dropped = sum(map(int, re.findall(r"warning: (\d+) lines of the log were dropped", log)))
        self.assertEqual(kept, sorted(kept))
        self.assertLess(len(kept), FLOOD / 2)
        # The server's own four lines of greeting may be among them.
        self.assertIn(len(kept) + dropped - FLOOD, range(5))
        self.assertRegex(log, r'stopped after .*\n{"ticks".*\n\Z')

    def test_nothing_is_lost_before_a_failure_an_abort_or_a_crash(self):
        for way, status, last in (("step", 1, "the step broke"), ("fatal", -signal.SIGABRT, "a bug in the game"),
                                  ("crash", None, None)):
            with self.subTest(way):
                server = self.serve(f"chatter {way}")
                # A sanitizer has its own status and last words for a crash.
                self.assertNotEqual(server.wait(), 0)
                self.assertEqual(numbers_in(server.err), list(range(2000)))
                if status is not None:
                    self.assertEqual(server.wait(), status)
                    self.assertIn(last, server.err.splitlines()[-1])

    def test_a_game_may_log_errors_from_its_own_threads(self):
        server = self.serve("threads", "--seconds", 0.1)
        self.assertEqual(server.wait(), 0, server)
        self.assertEqual(sorted(numbers_in(server.err)), sorted(list(range(500)) * 4))


class Endings(MisbehavingGame):
    def test_sigterm_while_the_game_loads_is_a_clean_stop(self):
        self.file.touch()
        server = self.serve("linger", "--drain", 3600)
        server.wait_for("loading")
        server.signal(signal.SIGTERM)
        self.file.unlink()
        self.assertEqual(server.wait(), 0, server)

    def test_a_schema_that_throws_is_a_failure(self):
        self.assert_fails(self.serve("schema"), 1,
                          "misbehaving_game_true.so gave no schema: exception: the rules are lost")

    def test_a_destructor_that_throws_is_a_failure_and_hides_no_other(self):
        for noexcept, cause in (("false", "the destructor broke"), ("true", "the destructor broke|noexcept")):
            for ways, before in (("destructor", ""), ("step destructor", "the game's step failed: .*; then ")):
                with self.subTest(ways, noexcept=noexcept):
                    server = self.serve(ways, "--seconds", 0.1, noexcept=noexcept)
                    self.assertEqual(server.wait(), 1, server)
                    self.assertRegex(server.err.splitlines()[-1],
                                     f"^replicate-server: {before}the game's destructor failed: .*({cause})")

    def test_a_dump_that_fails_is_no_concern_of_the_clients(self):
        server = self.start_server("--dump", "/dev/full")
        watch = self.start_client("watch", server)
        watch.wait_for(r"\bready\b")
        server.signal(signal.SIGTERM)
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("cannot write the dump", server.err.splitlines()[-1])
        watch.wait_for("the server is shutting down")


class Limits(MisbehavingGame):
    def setUp(self):
        if is_sanitized():
            self.skipTest("a sanitizer has its own pthread_create and operator new")
        super().setUp()

    def test_whichever_thread_cannot_start_is_named(self):
        workers = "the workers for --threads 3"
        threads = ["the log's thread", "the thread for Agones", workers, workers, "the thread for --http"]
        for limit, refused in enumerate([*threads, None]):
            with self.subTest(refused, limit=limit):
                sidecar = Sidecar().start()
                self.addCleanup(sidecar.close)
                server = self.start(
                    "replicate-server", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--threads", 3,
                    "--seconds", 0, "--log-format", "json",
                    variables={"LD_PRELOAD": str(MODULES / "thread_limit.so"), "THREAD_LIMIT": str(limit),
                               "AGONES_SDK_HTTP_PORT": str(sidecar.port)})
                self.assertEqual(server.wait(), 1 if refused else 0, server)
                if refused:
                    self.assertIn(f"cannot start {refused}: ", json.loads(server.err.splitlines()[-1])["message"])
                    self.assertEqual(len(sidecar.seen("/shutdown")), 1 if limit >= 2 else 0)

    def test_running_out_of_memory_is_a_failure_and_no_abort(self):
        server = self.serve("memory")
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("out of memory", server.err.splitlines()[-1])
