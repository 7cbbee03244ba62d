"""The server under a stand-in for the Agones sidecar."""

import signal
import time

from harness import BIN, PATIENCE, EndToEnd
from sidecar import Sidecar

PUPPET = BIN.parent / "lib" / "puppet_game.so"
PLAYERS = "/v1beta1/counters/players"


class Agones(EndToEnd):
    def sidecar(self, **options):
        sidecar = Sidecar(**options)
        self.addCleanup(sidecar.close)
        return sidecar

    def serve(self, port, *arguments):
        return self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", *arguments,
                          variables={"AGONES_SDK_HTTP_PORT": str(port)})

    def serve_puppet(self, sidecar):
        return self.serve(sidecar.port, "--game", PUPPET, "--", self.folder)

    def wait_for_health(self, server, sidecar, more):
        wanted = len(sidecar.seen("/health")) + more
        server.wait_until(f"{more} more reports of health", lambda: len(sidecar.seen("/health")) >= wanted)

    def wait_for_players(self, server, sidecar, count, capacity):
        wanted = {"count": count, "capacity": capacity}
        server.wait_until(str(wanted), lambda: sidecar.counters["players"] == wanted)

    def assert_ended_with_shutdown(self, sidecar):
        self.assertEqual(sidecar.seen("/shutdown"), sidecar.calls[-1:])
        self.assertTrue(sidecar.calls)

    def test_a_match_is_reported_from_ready_to_shutdown(self):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5)
        self.wait_for_players(server, sidecar, 0, 5)
        self.wait_for_health(server, sidecar, 1)
        self.assertEqual(sidecar.state, "Ready")

        bots = self.start_client("bots", server, "--count", 3)
        self.wait_for_players(server, sidecar, 3, 5)
        server.wait_until("the allocation", lambda: sidecar.state == "Allocated")
        bots.stop()
        self.wait_for_players(server, sidecar, 0, 5)
        server.stop()

        self.assert_ended_with_shutdown(sidecar)
        self.assertEqual({call.status for call in sidecar.calls}, {200})
        self.assertEqual((len(sidecar.seen("/ready")), len(sidecar.seen("/allocate"))), (1, 1))
        self.assertNotIn("warning: Agones", server.err)

    def test_a_late_sidecar_is_waited_for(self):
        sidecar = self.sidecar()
        server = self.serve(sidecar.port)
        server.wait_for("waiting for the sidecar")
        self.assertEqual(self.start_client("bots", server, "--seconds", 2).finish()["joined"], 1)
        sidecar.start()
        server.wait_until("the allocation", lambda: sidecar.state == "Allocated")
        server.stop()
        self.assertEqual([call.path for call in sidecar.calls if call.path in ("/ready", "/allocate")],
                         ["/ready", "/allocate"])
        self.assertEqual(server.err.count("waiting for the sidecar"), 1, server)

    def test_a_restarted_sidecar_gets_the_count_but_no_second_ready(self):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5)
        self.start_client("bots", server, "--count", 2)
        self.wait_for_players(server, sidecar, 2, 5)
        server.wait_for("reported allocated")
        sidecar.stop()
        server.wait_for("lost the sidecar")
        sidecar.start()
        self.wait_for_players(server, sidecar, 2, 5)
        self.assertEqual(server.err.count("lost the sidecar"), 1, server)

        sidecar.counters["players"]["count"] = 0  # A restart too quick to notice.
        self.wait_for_players(server, sidecar, 2, 5)
        self.assertEqual(len(sidecar.seen("/ready")), 1)
        self.assertEqual(sidecar.state, "Allocated")

    def test_an_undeclared_counter_gets_one_warning(self):
        sidecar = self.sidecar(counters=()).start()
        server = self.serve(sidecar.port)
        server.wait_for(r"counters\.players\? status 500 .*counter not found")
        self.start_client("bots", server)
        server.wait_for("reported allocated")
        self.wait_for_health(server, sidecar, 2)
        server.stop()
        self.assertEqual(len(sidecar.seen(PLAYERS, 500)), 3)
        self.assertEqual(server.err.count("warning: Agones"), 1, server)

    def test_passing_refusals_are_retried_and_logged_once(self):
        sidecar = self.sidecar()
        sidecar.broken = {"/ready"}
        server = self.serve(sidecar.start().port, "--max-clients", 5)
        server.wait_until("three tries", lambda: len(sidecar.seen("/ready", 500)) >= 3)
        sidecar.broken = set()
        self.wait_for_players(server, sidecar, 0, 5)

        sidecar.broken = {PLAYERS}
        self.start_client("bots", server)
        server.wait_until("four tries", lambda: len(sidecar.seen(PLAYERS, 500)) >= 4)
        sidecar.broken = set()
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertEqual((server.err.count("refused /ready"), server.err.count(f"refused {PLAYERS}")), (1, 1), server)

    def test_health_stops_while_a_step_hangs(self):
        sidecar = self.sidecar().start()
        server = self.serve_puppet(sidecar)
        self.wait_for_health(server, sidecar, 1)
        (self.folder / "hang").touch()
        server.wait_for("health is not reported")
        before = len(sidecar.calls)
        time.sleep(5)  # Over two periods of health. A slow machine cannot make this fail.
        self.assertEqual(sidecar.calls[before:], [])
        (self.folder / "hang").unlink()
        self.wait_for_health(server, sidecar, 1)
        server.wait_for("ticks run again")

    def test_nothing_is_reported_before_the_first_tick(self):
        sidecar = self.sidecar().start()
        (self.folder / "hang").touch()
        server = self.serve_puppet(sidecar)
        server.wait_for("listening on")
        time.sleep(1)
        self.assertEqual(sidecar.calls, [])
        (self.folder / "hang").unlink()
        server.wait_for("reported ready")

    def test_health_goes_on_during_a_drain(self):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5, "--drain", 600)
        bots = self.start_client("bots", server)
        self.wait_for_players(server, sidecar, 1, 5)
        server.signal(signal.SIGTERM)
        server.wait_for("draining")
        self.wait_for_health(server, sidecar, 2)
        self.assertEqual(sidecar.seen("/shutdown"), [])
        bots.stop()
        server.finish()
        self.assert_ended_with_shutdown(sidecar)

    def test_a_game_that_stops_or_fails_is_shut_down(self):
        for order, status in (("stop", 0), ("throw", 1)):
            with self.subTest(order):
                sidecar = self.sidecar().start()
                server = self.serve_puppet(sidecar)
                server.wait_for("reported ready")
                (self.folder / order).touch()
                self.assertEqual(server.wait(), status, server)
                self.assert_ended_with_shutdown(sidecar)
                (self.folder / order).unlink()

    def test_a_game_that_cannot_start_is_never_ready(self):
        sidecar = self.sidecar().start()
        (self.folder / "throw").touch()
        server = self.serve_puppet(sidecar)
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("the level is missing", server.err)
        self.assertEqual([call.path for call in sidecar.calls], ["/shutdown"])

    def test_a_mute_sidecar_holds_up_neither_ticks_nor_the_exit(self):
        sidecar = self.sidecar()
        listener = sidecar.start_mute()
        listener.settimeout(PATIENCE)
        server = self.serve(sidecar.port)
        for _ in range(3):
            self.addCleanup(listener.accept()[0].close)
        totals = server.stop()
        # Two requests have timed out. A tick thread that waited for them would have skipped nearly every tick.
        self.assertGreater(totals["ticks"], totals["skipped_ticks"])
        self.assertEqual(server.err.count("waiting for the sidecar"), 1, server)
        self.assertRegex(server.err, "could not report the shutdown: .*timed out")

    def test_a_bad_port_is_an_error(self):
        for value in ("", "http", "0", "-1", "65536", "9358x"):
            with self.subTest(value):
                self.assert_fails(self.serve(value), 2, f"AGONES_SDK_HTTP_PORT must be a port .* not '{value}'")
