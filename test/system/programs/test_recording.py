"""The server's --record and the client tool's `play`, and Cubes' delayed feed and save."""

import json
import re
import resource
import signal

from harness import EndToEnd, read_dump, wait_for_accepted


def objects_of(dump):
    return {entry["id"]: entry for entry in map(json.loads, dump.read_text().splitlines())}


class Recording(EndToEnd):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "match.rec"

    def record(self, *arguments):
        server = self.start_server("--record", self.path, "--seconds", 0.5, *arguments)
        server.finish()
        return server

    def play(self, *arguments, path=None):
        player = self.start("replicate-client", "play", path or self.path, *arguments)
        self.assertEqual(player.wait(), 0, player)
        return player

    def world_at(self, tick, *arguments):
        dump = self.folder / f"tick {tick} {arguments}"
        player = self.play("--seek", tick, "--speed", 0, "--dump", dump, *arguments)
        self.assertIn(f"stopped at tick {tick}\n", player.err)
        return dump

    def last_tick(self):
        return int(re.search(r"has ticks 1 to (\d+)", self.play("--speed", 0).err).group(1))

    def test_a_recorded_match_holds_the_hosts_world_and_each_players_view(self):
        host_dump = self.folder / "host"
        server = self.start_server("--record", self.path, "--dump", host_dump)
        bots = self.start_client("bots", server, "--count", 4)
        wait_for_accepted(bots, 30)
        server.stop()
        last = self.last_tick()

        end = self.world_at(last)
        self.assertEqual(objects_of(end).keys(), objects_of(host_dump).keys())
        self.assertEqual(self.start("replicate-client", "compare", host_dump, end).wait(), 0)
        earlier = self.world_at(last - 15)
        self.assertEqual(self.start("replicate-client", "compare", host_dump, earlier).wait(), 1)

        view = self.world_at(last, "--player", 1)
        self.assertEqual(self.start("replicate-client", "compare", host_dump, view).wait(), 0)
        for name in ("cubes.PlayerController", "cubes.Thing"):
            self.assertIn(len(read_dump(view, name)), range(1, len(read_dump(end, name))), name)

        played = self.play("--speed", 20, "--dump", self.folder / "played")
        self.assertRegex(played.out, r"(?m)^ +\d+ changed  cubes\.Player ")
        self.assertNotIn("warning", played.err)
        self.assertEqual(objects_of(self.folder / "played"), objects_of(end))

    def test_a_tick_in_the_middle_is_the_world_of_a_server_that_stopped_there(self):
        host_dump = self.folder / "host"
        paused = self.start_server("--pause-at", 21, "--dump", host_dump)
        server = self.start_server("--record", self.path)
        self.start_client("watch", server).wait_for(r"^ +([4-9]\d|\d{3,}) changed")
        server.stop()
        paused.wait_for("paused from tick")
        paused.stop()
        self.assertEqual(self.start("replicate-client", "compare", host_dump, self.world_at(20)).wait(), 0)

    def test_the_recording_of_a_killed_server_plays_and_says_that_it_is_cut_short(self):
        server = self.start_server("--record", self.path)
        self.start_client("watch", server).wait_for(r"^ +([7-9]\d|\d{3,}) changed")
        server.kill()
        player = self.play("--speed", 50)
        self.assertRegex(player.err, "warning.*cut short")
        self.assertGreaterEqual(int(re.search(r"stopped at tick (\d+)", player.err).group(1)), 30)

    def test_a_limit_on_the_size_of_files_ends_the_recording_and_not_the_match(self):
        server = self.start_server("--record", self.path)
        # The log is a file too, and stays below this.
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (8000, 8000))
        server.wait_for("too large")
        self.start_client("watch", server).wait_for(r"\bready\b")
        server.signal(signal.SIGTERM)
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("too large", server.err.splitlines()[-1])

    def test_a_restarted_server_keeps_each_earlier_recording(self):
        config = self.folder / "server.ini"
        config.write_text(f"record = {self.path}\n")
        self.record("--", "--seed", 1)
        self.start_server("--config", config, "--seconds", 0.5, "--", "--seed", 2).finish()
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--json", "--seconds", 0.5,
                            "--", "--seed", 3, variables={"REPLICATE_RECORD": str(self.path)})
        server.finish()
        self.assertIn("match.2.rec", server.err)
        for seed, name in enumerate(("match.1.rec", "match.2.rec", "match.rec"), 1):
            self.assertIn(f'{{"seed":{seed}}}', self.play("--speed", 0, path=self.folder / name).out)

    def test_a_path_that_cannot_take_a_recording_fails_the_start_and_is_left_alone(self):
        def start(*arguments):
            return self.start("replicate-server", "--listen", "127.0.0.1:0", "--record", *arguments)

        self.assert_fails(start(self.folder / "missing/match.rec"), 1, "missing/match.rec")
        self.assert_fails(start(self.folder), 1, self.folder.name)
        self.path.write_text("precious")
        self.assert_fails(start(self.path), 1, "not a recording")
        for option in ("--save", "--dump"):
            self.assert_fails(start(self.path, option, f"{self.folder}/./match.rec"), 2, "the same file")
        self.assertEqual(self.path.read_text(), "precious")

    def test_play_explains_bad_files_and_numbers(self):
        def play(*arguments):
            return self.start("replicate-client", "play", *arguments)

        self.assert_fails(play(self.path), 1, "match.rec")
        self.path.write_text("This is only some text, though there is enough of it for a header.")
        self.assert_fails(play(self.path), 1, "not a recording")
        self.path.unlink()
        self.record()
        self.assert_fails(play(), 2, "FILE")
        for option, value in (("--speed", -1), ("--speed", "nan"), ("--seek", "soon"), ("--player", 0),
                              ("--dump", self.path), ("--schema", "game.fbs")):
            self.assert_fails(play(self.path, option, value), 2, option)
        self.assertRegex(self.play("--seek", 10**6).err, "warning.*no tick 1000000")
        self.assertRegex(self.play("--player", 7, "--speed", 50).err, "warning.*player 7")


class Cubes(EndToEnd):
    def test_a_spectator_is_shown_a_player_only_after_the_delay(self):
        server = self.start_server("--", "--spectators", "127.0.0.1:0", "--delay", 2)
        spectator = self.start("replicate-client", "watch", server.wait_for(r"can join at (\S+)\n").group(1), "--json")
        live = self.start_client("watch", server)
        for each in (spectator, live):
            each.wait_for(r"\bready\b")
        self.start_client("bots", server)
        joined, seen = (int(each.wait_for(r"(\d+) appeared cubes\.Player ").group(1)) for each in (live, spectator))
        self.assertAlmostEqual(seen - joined, 60, delta=15)
        server.stop()
        self.assertEqual(spectator.finish()["dropped"], 0)
        self.assertNotIn("PlayerController", spectator.out)

    def test_a_saved_island_is_not_built_twice_and_keeps_a_players_seat(self):
        save, first, second = (self.folder / name for name in ("island.save", "first", "second"))
        server = self.start_server("--save", save, "--dump", first, "--", "--seed", 7, "--modifications", 9)
        bot = self.start_client("bots", server, "--hello", '{"name":"Ada"}')
        wait_for_accepted(bot, 3)
        bot.stop()
        server.stop()
        self.assertEqual({player["name"] for player in read_dump(first, "cubes.Player")}, {"Ada"})

        server = self.start_server("--save", save, "--pause-at", 1, "--dump", second, "--record", self.folder / "rec")
        stranger = self.start_client("watch", server, "--hello", '{"name":"Bo"}')
        stranger.wait_for(r"cubes\.Thing")
        self.assertNotIn("cubes.Player", stranger.out)
        self.start_client("watch", server, "--hello", '{"name":"Ada"}').wait_for(r"appeared cubes\.PlayerController")
        server.stop()
        self.assertEqual(objects_of(second), objects_of(first))
