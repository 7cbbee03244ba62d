"""The lockstep example as separate processes: a ring that loses its server, films, keys and the terminal."""

import fcntl
import os
import pty
import select
import signal
import subprocess
import termios
import time

from harness import BIN, PATIENCE, SOURCE, EndToEnd, address_of

FAILURE = 1
WRONG_USAGE = 2
RING_TIMEOUT_MS = 1500


def outcome(totals):
    return totals["tick"], totals["hash"], totals["players"]


class Lockstep(EndToEnd):
    def lockstep(self, *arguments):
        return self.start("lockstep", "--json", *arguments)

    def start_ring(self, count, *arguments):
        held = [self.hold_socket() for _ in range(count)]
        peers = ",".join(address for _, address in held)
        players = []
        for i, (socket, _) in enumerate(held):
            socket.close()
            players.append(self.lockstep("--player", i, "--peers", peers, "--film", self.film(i), *arguments))
        return players

    def film(self, name):
        return self.folder / f"{name}.film"

    def wait_for_a_second_of_film(self, process, name):
        process.wait_for("playing as")
        process.wait_until("a second of film", lambda: self.film(name).stat().st_size > 800)

    def test_three_play_on_when_the_server_is_killed_and_every_film_replays(self):
        server, *others = self.start_ring(4, "--ticks", 240)
        self.wait_for_a_second_of_film(server, 0)
        server.signal(signal.SIGKILL)
        totals = [player.finish() for player in others]
        # Play stands still until the server has timed out. A busy machine can lengthen that pause without limit, so
        # its upper bound is tested in virtual time, in test/sim/ring.
        self.assertGreater(max(each["longest_pause_ms"] for each in totals), RING_TIMEOUT_MS / 2)
        for i, each in enumerate(totals, 1):
            self.assertEqual(outcome(each), (240, totals[0]["hash"], 3))
            self.assertFalse(each["forked"])
            self.assertLess(int(others[i - 1].wait_for(r"player 0 was lost after tick (\d+)").group(1)), 240)
            replay = self.lockstep("--play", self.film(i)).finish()
            self.assertEqual(outcome(replay), outcome(each))
            self.assertFalse(replay["cut_short"])

        replay = self.lockstep("--play", self.film(0))
        stump = replay.finish()
        self.assertTrue(stump["cut_short"])
        self.assertIn(f"cut short after tick {stump['tick']}", replay.err)
        self.assertEqual(outcome(self.lockstep("--play", self.film(1), "--ticks", stump["tick"]).finish()),
                         outcome(stump))

    def test_a_player_who_is_asked_to_stop_leaves_in_good_order(self):
        leaver, stayer = self.start_ring(2, "--ticks", 150)
        self.wait_for_a_second_of_film(leaver, 0)
        left = leaver.stop()
        totals = stayer.finish()
        self.assertEqual((totals["tick"], totals["players"], totals["forked"]), (150, 1, False))
        self.assertIn("player 0 left", stayer.err)
        self.assertEqual(outcome(self.lockstep("--play", self.film(0)).finish()), outcome(left))

    def test_a_gatherer_hands_out_seed_and_length_to_those_with_its_key(self):
        gatherer = self.lockstep("--gather", 3, "--listen", "127.0.0.1:0", "--key", "sesame", "--ticks", 45,
                                 "--seed", 7)
        join = ("--join", address_of(gatherer))
        for key, cause in ((("--key", "barley"), "another match key"), ((), "needs a match key")):
            stranger = self.lockstep(*join, *key)
            self.assertEqual(stranger.wait(), FAILURE, stranger)
            self.assertIn(cause, stranger.err)
        joiners = [self.lockstep(*join, "--key", "sesame") for _ in range(2)]
        expected = (45, gatherer.finish()["hash"], 3)
        for joiner in joiners:
            self.assertEqual(outcome(joiner.finish()), expected)
            self.assertIn("of 3, seed 7", joiner.err)
        self.assertNotIn("x25519", gatherer.err)

    def test_a_film_of_a_lone_player_replays_at_any_speed_and_damage_is_a_failure(self):
        live = self.lockstep("--ticks", 45, "--film", self.film("alone")).finish()
        self.assertEqual(outcome(self.lockstep("--play", self.film("alone"), "--speed", 4).finish()), outcome(live))
        whole = self.film("alone").read_bytes()
        self.film("alone").write_bytes(whole[:-20] + b"damage" + whole[-14:])
        replay = self.lockstep("--play", self.film("alone"))
        self.assertEqual(replay.wait(), FAILURE, replay)
        self.assertIn("is damaged from byte", replay.err)

    def test_bad_options_and_files_get_one_line(self):
        _, busy = self.hold_socket()
        nine = ",".join(f"127.0.0.1:{port}" for port in range(1, 10))
        for arguments, status, cause in (
            (("--player", 0), WRONG_USAGE, "go together"),
            (("--player", 1, "--peers", busy), WRONG_USAGE, "counts from 0"),
            (("--player", 0, "--peers", f"{busy},"), WRONG_USAGE, "ADDR:PORT for each"),
            (("--player", 0, "--peers", f"{busy},{busy}"), WRONG_USAGE, "twice"),
            (("--player", 8, "--peers", nine), WRONG_USAGE, "from 0 to 7"),
            (("--gather", 2, "--join", busy), WRONG_USAGE, "only one of"),
            (("--ticks", 0), WRONG_USAGE, "--ticks needs"),
            (("--speed", 2), WRONG_USAGE, "needs --play"),
            (("--key", "sesame"), WRONG_USAGE, "need --peers"),
            (("--play", self.film(0), "--film", self.film(0)), WRONG_USAGE, "cannot be used together"),
            (("--player", 0, "--peers", busy), FAILURE, "in use"),
            (("--film", self.folder / "absent" / "a.film"), FAILURE, "cannot write the film"),
            (("--play", self.film(0)), FAILURE, "No such file"),
            (("--play", __file__), FAILURE, "is not a film"),
            (("--play", SOURCE / "test/sim/film/version1.film"), FAILURE, 'another game: its input is "films.Pad"'),
        ):
            with self.subTest(cause):
                self.assert_fails(self.lockstep(*arguments), status, cause)

    def read_screen_until(self, screen, text):
        shown = b""
        deadline = time.monotonic() + PATIENCE
        while text not in shown:
            self.assertLess(time.monotonic(), deadline, shown[-500:])
            if select.select([screen], [], [], 0.1)[0]:
                shown += os.read(screen, 65536)

    def test_the_terminal_is_restored_however_the_program_ends(self):
        for ending, status in ((b"q", 0), (b"\x03", 0), (signal.SIGTERM, 0), (signal.SIGHUP, -signal.SIGHUP)):
            with self.subTest(ending):
                screen, terminal = pty.openpty()
                self.addCleanup(os.close, screen)
                self.addCleanup(os.close, terminal)
                before = termios.tcgetattr(terminal)
                child = subprocess.Popen(
                    [BIN / "lockstep"], stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True,
                    preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
                self.addCleanup(child.kill)
                self.read_screen_until(screen, b"BOOST")
                self.assertNotEqual(termios.tcgetattr(terminal), before)
                if isinstance(ending, bytes):
                    os.write(screen, ending)
                else:
                    child.send_signal(ending)
                self.read_screen_until(screen, b"\x1b[?25h\x1b[?1049l")
                self.assertEqual(child.wait(PATIENCE), status)
                self.assertEqual(termios.tcgetattr(terminal), before)
