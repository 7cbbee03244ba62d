"""The server under a fake Agones sidecar."""

import signal
import time

from harness import PATIENCE, EndToEnd
from sidecar import Sidecar
from web import TEST_PROGRAMS

FILE_DRIVEN_GAME = TEST_PROGRAMS / "file_driven_game.so"
PLAYERS = "/v1beta1/counters/players"


class UnderAgones(EndToEnd):
    def sidecar(self, **options):
        sidecar = Sidecar(**options)
        self.addCleanup(sidecar.close)
        return sidecar

    def serve(self, port, *arguments):
        return self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", *arguments,
                          variables={"AGONES_SDK_HTTP_PORT": str(port)})

    def serve_file_driven_game(self, sidecar):
        return self.serve(sidecar.port, "--game", FILE_DRIVEN_GAME, "--", self.folder)

    def wait_for_health(self, server, sidecar, more):
        wanted = len(sidecar.seen("/health")) + more
        server.wait_until(f"{more} more reports of health", lambda: len(sidecar.seen("/health")) >= wanted)

    def wait_while_another_server_reports_health(self, times):
        """A silence proves nothing unless a report was due. A healthy server shows that, however slow the machine."""
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port)
        self.wait_for_health(server, sidecar, times)
        server.stop()

    def wait_for_players(self, server, sidecar, count, capacity):
        wanted = {"count": count, "capacity": capacity}
        server.wait_until(str(wanted), lambda: sidecar.game_server.counters["players"] == wanted)

    def assert_ended_with_shutdown(self, sidecar):
        self.assertEqual(sidecar.seen("/shutdown"), sidecar.calls[-1:])
        self.assertTrue(sidecar.calls)

    def wait_for_reads(self, server, sidecar, path, more):
        wanted = len(sidecar.seen(path, method="GET")) + more
        server.wait_until(f"{more} more reads of {path}", lambda: len(sidecar.seen(path, method="GET")) >= wanted)

    def serve_until_ready(self, *arguments):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5, *arguments)
        self.wait_for_players(server, sidecar, 0, 5)
        self.assertEqual(sidecar.game_server.state, "Ready")
        return server, sidecar


class Reports(UnderAgones):
    def test_a_match_is_reported_from_ready_to_shutdown(self):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5)
        self.wait_for_players(server, sidecar, 0, 5)
        self.wait_for_health(server, sidecar, 1)
        self.assertEqual(sidecar.game_server.state, "Ready")

        bots = self.start_client("bots", server, "--count", 3)
        self.wait_for_players(server, sidecar, 3, 5)
        server.wait_until("the allocation", lambda: sidecar.game_server.state == "Allocated")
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
        server.wait_until("the allocation", lambda: sidecar.game_server.state == "Allocated")
        server.stop()
        self.assertEqual([call.path for call in sidecar.calls if call.path in ("/ready", "/allocate")],
                         ["/ready", "/allocate"])
        self.assertEqual(server.err.count("waiting for the sidecar"), 1, server)

    def test_a_restarted_sidecar_gets_the_count_but_no_second_ready(self):
        sidecar = self.sidecar().start()
        server = self.serve(sidecar.port, "--max-clients", 5)
        self.start_client("bots", server, "--count", 2)
        self.wait_for_players(server, sidecar, 2, 5)
        server.wait_until("the allocation", lambda: sidecar.game_server.state == "Allocated")
        sidecar.stop()
        server.wait_for("lost the sidecar")
        self.start_client("bots", server)
        sidecar.start()
        self.wait_for_players(server, sidecar, 3, 5)
        self.assertEqual(server.err.count("lost the sidecar"), 1, server)
        self.assertEqual(len(sidecar.seen("/ready")), 1)
        self.assertEqual(sidecar.game_server.state, "Allocated")

    def test_an_undeclared_counter_gets_one_warning(self):
        sidecar = self.sidecar(counters=()).start()
        server = self.serve(sidecar.port)
        server.wait_for(r"counters\.players\? status 500 .*counter not found")
        self.start_client("bots", server)
        server.wait_for("reported allocated")
        self.wait_for_health(server, sidecar, 2)
        server.stop()
        self.assertEqual(len(sidecar.seen(PLAYERS, 500, "GET")), 3)
        self.assertEqual(server.err.count("warning: Agones"), 1, server)

    def test_passing_refusals_are_retried_and_logged_once(self):
        sidecar = self.sidecar()
        sidecar.broken = {("POST", "/ready")}
        server = self.serve(sidecar.start().port, "--max-clients", 5)
        server.wait_until("three tries", lambda: len(sidecar.seen("/ready", 500)) >= 3)
        sidecar.broken = set()
        self.wait_for_players(server, sidecar, 0, 5)

        sidecar.broken = {("PATCH", PLAYERS)}
        self.start_client("bots", server)
        server.wait_until("four tries", lambda: len(sidecar.seen(PLAYERS, 500, "PATCH")) >= 4)
        sidecar.broken = set()
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertEqual((server.err.count("refused /ready"), server.err.count(f"refused {PLAYERS}")), (1, 1), server)

    def test_replies_that_make_no_sense_are_logged_once_and_the_server_still_allocates_itself(self):
        server, sidecar = self.serve_until_ready()
        sidecar.garbled = {("GET", "/gameserver"), ("GET", PLAYERS)}
        self.start_client("bots", server)
        server.wait_for("reported allocated")
        self.wait_for_reads(server, sidecar, PLAYERS, 3)
        sidecar.garbled = set()
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertEqual(server.err.count("unreadable reply"), 2, server)

    def test_health_stops_while_a_step_hangs(self):
        sidecar = self.sidecar().start()
        server = self.serve_file_driven_game(sidecar)
        self.wait_for_health(server, sidecar, 1)
        (self.folder / "hang").touch()
        server.wait_for("health is not reported")
        before = len(sidecar.calls)
        self.wait_while_another_server_reports_health(3)
        self.assertEqual(sidecar.calls[before:], [])
        (self.folder / "hang").unlink()
        self.wait_for_health(server, sidecar, 1)
        server.wait_for("ticks run again")

    def test_nothing_is_reported_before_the_first_tick(self):
        sidecar = self.sidecar().start()
        (self.folder / "hang").touch()
        server = self.serve_file_driven_game(sidecar)
        server.wait_for("listening on")
        self.wait_while_another_server_reports_health(2)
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
                server = self.serve_file_driven_game(sidecar)
                server.wait_for("reported ready")
                (self.folder / order).touch()
                self.assertEqual(server.wait(), status, server)
                self.assert_ended_with_shutdown(sidecar)
                (self.folder / order).unlink()

    def test_a_game_that_cannot_start_is_never_ready(self):
        sidecar = self.sidecar().start()
        (self.folder / "throw").touch()
        server = self.serve_file_driven_game(sidecar)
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


class Endings(UnderAgones):
    def test_a_server_waits_while_it_is_ready_and_ends_when_an_allocation_brings_nobody(self):
        for option in ("--stop-when-empty", "--allocation-timeout"):
            with self.subTest(option):
                server, sidecar = self.serve_until_ready(option, 1.5)
                self.wait_for_reads(server, sidecar, "/gameserver", 3)
                allocated_at = time.monotonic()
                sidecar.allocate()
                self.assertEqual(server.finish()["joined"], 0)
                self.assertIn("nobody has joined since the allocation", server.err)
                self.assert_ended_with_shutdown(sidecar)
                self.assertGreaterEqual(sidecar.calls[-1].at - allocated_at, 1.5)

    def test_a_server_that_stops_as_soon_as_it_is_empty_still_waits_for_its_first_player(self):
        server, sidecar = self.serve_until_ready("--stop-when-empty", 0)
        sidecar.allocate()
        server.wait_for("its players are expected within 60 s")
        self.wait_for_reads(server, sidecar, "/gameserver", 2)
        self.assertEqual(self.start_client("bots", server, "--seconds", 2).finish()["joined"], 1)
        server.finish()
        self.assertEqual(sidecar.seen("/allocate"), [])

    def test_a_server_that_allocated_itself_expects_nobody(self):
        server, sidecar = self.serve_until_ready("--stop-when-empty", 0, "--allocation-timeout", 3600)
        bots = self.start_client("bots", server)
        server.wait_until("the allocation", lambda: sidecar.game_server.state == "Allocated")
        self.wait_for_reads(server, sidecar, "/gameserver", 2)
        bots.stop()
        server.finish()

    def test_an_empty_server_waits_for_the_players_of_a_later_allocation(self):
        server, sidecar = self.serve_until_ready("--stop-when-empty", 0, "--allocation-timeout", 3600)
        sidecar.allocate()
        first = self.start_client("bots", server)
        self.wait_for_players(server, sidecar, 1, 5)
        self.wait_for_reads(server, sidecar, "/gameserver", 2)
        sidecar.allocate()
        self.wait_for_reads(server, sidecar, "/gameserver", 2)
        first.stop()
        self.wait_for_players(server, sidecar, 0, 5)
        self.start_client("bots", server, "--seconds", 2).finish()
        self.assertEqual(server.finish()["joined"], 2)


class Seats(UnderAgones):
    def test_reserved_seats_stay_counted_until_their_players_join(self):
        server, sidecar = self.serve_until_ready("--stop-when-empty", 0, "--allocation-timeout", 3600)
        before = len(sidecar.game_server.counts)
        sidecar.allocate(seats=3)
        self.wait_for_reads(server, sidecar, PLAYERS, 2)
        first = self.start_client("bots", server)
        first.wait_for("1 ready")
        self.wait_for_reads(server, sidecar, PLAYERS, 2)
        first.stop()
        self.wait_for_players(server, sidecar, 2, 5)
        # Two take the seats that are left, and the third had none.
        rest = self.start_client("bots", server, "--count", 3)
        self.wait_for_players(server, sidecar, 3, 5)
        self.assertEqual(sidecar.game_server.counts[before:], [3, 2, 3])
        rest.stop()
        server.finish()

    def test_seats_that_nobody_takes_are_freed_in_time_and_the_match_goes_on(self):
        server, sidecar = self.serve_until_ready("--allocation-timeout", 2)
        self.start_client("bots", server)
        self.wait_for_players(server, sidecar, 1, 5)
        allocated_at = time.monotonic()
        sidecar.allocate(seats=9)
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertEqual(sidecar.game_server.counts[-2:], [5, 1])
        self.assertGreaterEqual(time.monotonic() - allocated_at, 2)
        self.assertEqual(sidecar.seen("/shutdown"), [])

    def once_before_write(self, sidecar, action):
        def run():
            sidecar.before_write = lambda: None
            action()

        sidecar.before_write = run

    def test_a_seat_that_is_reserved_while_a_leaver_is_reported_survives(self):
        server, sidecar = self.serve_until_ready("--allocation-timeout", 3600)
        bots = self.start_client("bots", server)
        self.wait_for_players(server, sidecar, 1, 5)
        self.once_before_write(sidecar, lambda: sidecar.allocate(seats=1))
        bots.stop()
        server.wait_until("the write", lambda: 2 in sidecar.game_server.counts)
        self.wait_for_reads(server, sidecar, PLAYERS, 3)
        self.assertEqual(sidecar.game_server.counts[-2:], [2, 1])

    def test_a_write_that_a_restart_loses_is_made_again(self):
        server, sidecar = self.serve_until_ready()
        self.once_before_write(sidecar, sidecar.forget)
        writes = len(sidecar.seen(PLAYERS, method="PATCH"))
        self.start_client("bots", server)
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertEqual(len(sidecar.seen(PLAYERS, method="PATCH")), writes + 2)

    def test_a_write_whose_answer_is_lost_leaves_no_lasting_error(self):
        server, sidecar = self.serve_until_ready("--allocation-timeout", 1)
        sidecar.unanswered = {("PATCH", PLAYERS)}
        self.start_client("bots", server)
        server.wait_for("lost the sidecar")
        sidecar.unanswered = set()
        self.wait_for_reads(server, sidecar, PLAYERS, 4)
        self.wait_for_players(server, sidecar, 1, 5)
        self.assertGreaterEqual(min(sidecar.game_server.counts[1:]), 1)
