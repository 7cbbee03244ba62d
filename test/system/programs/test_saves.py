"""The server's --save: stopping, being killed, a full disk, and files that must not be replaced."""

import os
import random
import re
import resource
import signal
import time
from pathlib import Path

from harness import PATIENCE, SOURCE, EndToEnd, address_of

GAME = Path(os.environ["REPLICATE_TEST_MODULES"]) / "saving_game.so"
SCHEMA = SOURCE / "test/sim/saves/saves.fbs"


class Saves(EndToEnd):
    def setUp(self):
        super().setUp()
        (self.folder / "saves").mkdir()
        self.file = self.folder / "saves" / "world"
        self.previous = self.beside(".previous")

    def beside(self, suffix):
        return self.file.with_name(self.file.name + suffix)

    def serve(self, *arguments, file=None):
        return self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", "--game", GAME,
                          "--save", file or self.file, *arguments)

    def run_briefly(self):
        """Returns the tick that was saved."""
        server = self.serve("--seconds", 0.01)
        server.finish()
        return int(server.wait_for(r"saved .*: tick (\d+)").group(1))

    def files(self):
        return {path.name: path.read_bytes() for path in self.file.parent.iterdir()}

    def spin_until(self, server, check):
        """A save takes a few milliseconds, which is too short for Process.wait_until."""
        deadline = time.monotonic() + PATIENCE
        while not check():
            self.assertLess(time.monotonic(), deadline, server)
            self.assertNotRegex(server.err, "(?m)^replicate-server: |not saved")
            time.sleep(0.0002)

    def test_a_clean_stop_saves_and_the_next_start_carries_on(self):
        tick = self.run_briefly()
        first = self.file.read_bytes()
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", "--game", GAME,
                            variables={"REPLICATE_SAVE": str(self.file), "REPLICATE_SAVE_EVERY": "0"})
        address_of(server)
        self.assertIn(f"whole at tick {tick}\n", server.err)
        server.finish(signal.SIGINT)
        self.assertEqual(sorted(self.files()), ["world", "world.previous"])
        self.assertEqual(self.previous.read_bytes(), first)

    def test_a_player_gets_their_hero_back_whether_they_left_in_a_drain_or_stayed_to_the_end(self):
        def join(server, greeting):
            player = self.start("replicate-client", "watch", address_of(server), "--schema", SCHEMA)
            server.wait_for(greeting)
            return player

        server = self.serve("--drain", 80)
        player = join(server, "ada is new")
        server.signal(signal.SIGTERM)
        server.wait_for("draining")
        player.signal(signal.SIGINT)
        server.finish()
        self.assertIn("ada has left", server.err)
        for _ in range(2):
            server = self.serve()
            join(server, "ada has her hero back")
            server.stop()

    def test_a_server_that_is_killed_100_times_while_saving_always_starts_from_a_whole_save(self):
        chance = random.Random(1)
        ticks = [self.run_briefly()]
        writing = self.beside(".writing")
        while_saving = 0
        # The longest wait before a kill follows the length of a save, which is far shorter in memory than on a disk.
        longest = 0.002
        for _ in range(1000):
            before = self.file.stat().st_mtime_ns
            server = self.serve("--save-every", 0.001)
            # The first save clears away what the last kill left, so the files that are seen next are a new save's.
            self.spin_until(server, lambda: self.file.stat().st_mtime_ns != before and "whole at" in server.err)
            self.spin_until(server, chance.choice([writing, self.beside(".new")]).exists)
            time.sleep(chance.random() * longest)
            server.kill()
            ticks.append(int(server.wait_for(r"whole at tick (\d+)").group(1)))
            while_saving += writing.exists()
            longest = min(0.005, longest * (1.2 if writing.exists() else 0.7))
            if while_saving == 100:
                break
        self.assertEqual(while_saving, 100)
        self.assertEqual(ticks[1:], sorted(set(ticks)))
        self.previous.replace(self.folder / "older")
        self.run_briefly()
        self.serve("--seconds", 0.01, file=self.folder / "older").finish()

    def test_a_full_disk_is_logged_and_fails_the_last_save_and_costs_no_save(self):
        self.run_briefly()
        self.run_briefly()
        before = self.files()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
        try:
            server = self.serve("--save-every", 0.05, "--", "grow")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        server.wait_until("two failures", lambda: len(re.findall("was not saved.*too large", server.err)) >= 2)
        server.signal(signal.SIGTERM)
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("the world was not saved", server.err.splitlines()[-1])
        self.assertEqual(self.files(), before)

    def test_a_game_that_has_thrown_is_not_saved(self):
        self.run_briefly()
        before = self.files()
        for fault, cause in (("break-step", "only one rock has moved"), ("break-save", "before_save failed")):
            server = self.serve("--save-every", 0.001, "--", fault)
            self.assertEqual(server.wait(), 1, server)
            self.assertIn(cause, server.err)
            self.assertEqual(self.files(), before)

    def test_a_damaged_or_foreign_or_missing_save_stops_the_start_and_nothing_is_replaced(self):
        self.run_briefly()
        self.run_briefly()
        good = self.file.read_bytes()
        self.start_server("--save", self.folder / "cubes", "--seconds", 0.01).finish()
        for contents, cause in ((good[:-9], "is cut short"), (good[:900] + b"oops" + good[904:], "checksum is wrong"),
                                ((self.folder / "cubes").read_bytes(), "another game's"), (None, "is missing")):
            self.file.unlink()
            if contents:
                self.file.write_bytes(contents)
            before = self.files()
            server = self.serve()
            self.assert_fails(server, 1, cause)
            # A whole save of another game must not be given up for the one before it.
            self.assertEqual("world.previous" in server.err, cause != "another game's")
            self.assertEqual(self.files(), before)

    def test_a_dump_cannot_replace_a_save(self):
        self.run_briefly()
        self.run_briefly()
        before = self.files()
        for name in (self.file, self.previous):
            self.assert_fails(self.serve("--dump", name), 2, "--dump and --save name the same file")
        self.assertEqual(self.files(), before)

    def test_closing_the_terminal_saves(self):
        server = self.serve()
        address_of(server)
        server.finish(signal.SIGHUP)
        self.assertTrue(self.file.exists())

    def test_a_second_server_is_refused_the_same_file(self):
        first = self.serve()
        address_of(first)
        (self.folder / "link").symlink_to(self.file)
        for name in (self.file, self.folder / "link"):
            self.assert_fails(self.serve(file=name), 1, "another server is using it")
        first.stop()

    def test_a_path_that_cannot_be_written_is_found_at_the_start(self):
        self.assert_fails(self.serve(file=self.folder / "missing" / "world"), 1, "cannot save to .*No such file")
        self.assert_fails(self.serve(file=self.folder), 1, "it is not a file")
        self.assert_fails(self.start("replicate-server", "--save-every", 5), 2, "--save-every needs --save")
