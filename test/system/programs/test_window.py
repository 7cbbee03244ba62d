"""The cubes program, on SDL's dummy driver."""

import os
import signal
import struct
from unittest import mock

from harness import BIN, SOURCE, EndToEnd, address_of


class Window(EndToEnd):
    def setUp(self):
        super().setUp()
        environment = mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy")
        environment.start()
        self.addCleanup(environment.stop)

    def leave(self, game):
        game.signal(signal.SIGTERM)
        self.assertEqual(game.wait(), 0, game)

    def test_a_single_player_sees_an_island_under_a_blue_sky(self):
        path = self.folder / "last.bmp"
        game = self.start("cubes", "--name", "Ann", "--screenshot", path)
        game.wait_for("playing as Ann")
        self.leave(game)
        self.assertNotIn("listening", game.err)
        self.assert_shows_an_island(path)

    def assert_shows_an_island(self, path):
        picture = path.read_bytes()
        (start,) = struct.unpack_from("<I", picture, 10)
        self.assertEqual(struct.unpack_from("<iiHH", picture, 18), (960, 540, 1, 24))
        pixels = list(struct.iter_unpack("BBB", picture[start:]))
        self.assertGreater(sum(blue > green > red + 20 for blue, green, red in pixels), 20_000)
        self.assertGreater(sum(green > max(red, blue) + 20 for blue, green, red in pixels), 20_000)

    def test_a_guest_joins_a_hosting_player_and_is_told_when_it_leaves(self):
        host = self.start("cubes", "--host", "--listen", "127.0.0.1:0", "--name", "Ann")
        guest = self.start("cubes", "--join", address_of(host), "--name", "Bob")
        host.wait_for("playing as Ann")
        guest.wait_for("playing as Bob")
        self.leave(host)
        self.assertEqual(guest.wait(), 0, guest)
        self.assertIn("the host left", guest.err)

    def test_a_player_joins_a_dedicated_server_over_a_bad_link(self):
        server = self.start_server()
        game = self.start("cubes", "--join", address_of(server), "--latency", 150, "--loss", 0.1)
        game.wait_for(r"playing as Player \d")
        self.leave(game)
        self.assertRegex(game.out, r"^[1-9]\d* frames, [1-9]\d* steps")

    def test_a_recording_is_shown_from_a_free_camera_and_in_a_players_view(self):
        recording = self.folder / "match.rec"
        server = self.start_server("--record", recording)
        bot = self.start_client("bots", server)
        self.start_client("watch", server).wait_for(r"appeared cubes\.Player ")
        self.assertEqual(server.stop()["joined"], 2)
        bot.finish()
        player = self.start("replicate-client", "play", recording, "--seek", 10**6, "--speed", 0)
        last = player.wait_for(r"stopped at tick (\d+)").group(1)

        pictures = [self.folder / f"{number}.bmp" for number in range(3)]
        for view, picture in zip(([], ["--player", 1], ["--player", 2]), pictures):
            game = self.start("cubes", "--play", recording, "--seek", last, "--speed", 0, *view, "--seconds", 1,
                              "--screenshot", picture)
            self.assertEqual(game.wait(), 0, game)
            self.assertRegex(game.out, rf"^[1-9]\d* frames, stopped at tick {last}$")
        self.assert_shows_an_island(pictures[0])
        self.assertEqual(len({picture.read_bytes() for picture in pictures}), 3)

    def test_a_spectator_watches_the_delayed_feed(self):
        path = self.folder / "last.bmp"
        server = self.start_server("--", "--spectators", "127.0.0.1:0", "--delay", 1)
        game = self.start("cubes", "--join", server.wait_for(r"can join at (\S+)\n").group(1), "--screenshot", path)
        game.wait_for("watching as a spectator")
        self.assertEqual(server.stop()["joined"], 0)
        self.assertEqual(game.wait(), 0, game)
        self.assertIn("the game is over", game.err)
        self.assert_shows_an_island(path)

    def test_the_demo_opens_a_window_where_there_is_a_display(self):
        os.environ["DISPLAY"] = "unused-by-the-dummy-driver"
        demo = self.start(SOURCE / "examples/cubes/demo.sh", BIN, "--seconds", 6)
        self.assertEqual(demo.wait(), 0, demo)
        self.assertIn("playing as You", demo.err)
        self.assertEqual(demo.out.splitlines()[-1], "mismatches: 0")

    def test_wrong_usage_is_explained(self):
        self.assert_fails(self.start("cubes", "--host", "--join", "127.0.0.1:0"), 2, "--host and --join")
        self.assert_fails(self.start("cubes", "--listen", "127.0.0.1:0"), 2, "--listen needs --host")
        self.assert_fails(self.start("cubes", "--loss", 2), 2, "--loss")
        self.assert_fails(self.start("cubes", "--name", "n" * 25), 2, "--name")
        self.assert_fails(self.start("cubes", "--play", "match.rec", "--host"), 2, "--play cannot")
        self.assert_fails(self.start("cubes", "--seek", 5), 2, "need --play")

    def test_failures_name_their_cause(self):
        _, taken = self.hold_socket()
        self.assert_fails(self.start("cubes", "--host", "--listen", taken), 1, taken)
        self.assert_fails(self.start("cubes", "--join", taken), 1, taken)
        self.assert_fails(self.start("cubes", "--play", self.folder / "absent.rec"), 1, "absent.rec")
        foreign = self.folder / "foreign.rec"
        self.start_server("--game", BIN.parent / "lib/survival_game.so", "--record", foreign, "--seconds", 0.2).finish()
        self.assert_fails(self.start("cubes", "--play", foreign), 1, "cannot play.*schema")
        game = self.start("cubes", "--seconds", 0.1, "--screenshot", self.folder / "missing/last.bmp")
        self.assertEqual(game.wait(), 1, game)
        self.assertIn("cannot write", game.err)
