"""The arena program, alone and with its module on the dedicated server."""

import re
import signal
import struct

from harness import BIN, SOURCE, EndToEnd, address_of

MODULE = BIN.parent / "lib" / "arena_game.so"


class Arena(EndToEnd):
    def test_bots_play_alone_over_a_bad_link_and_are_corrected(self):
        game = self.start("arena", "--headless", "--latency", 120, "--jitter", 10, "--loss", 0.05, "--log-corrections")
        game.wait_for(r"tick \d+ corrects object \d+: Car\.")
        game.signal(signal.SIGTERM)
        self.assertEqual(game.wait(), 0, game)
        self.assertRegex(game.out, r"(?s)^[1-9]\d* steps, [1-9]\d* corrections\n.*\d Car\.")

    def test_bots_play_on_the_dedicated_server_until_it_stops(self):
        server = self.start_server("--game", MODULE, "--", "--crates", 40)
        game = self.start("arena", "--headless", "--join", address_of(server), "--bots", 1, "--log-corrections")
        game.wait_for(r"corrects object")
        server.stop()
        self.assertEqual(game.wait(), 0, game)
        self.assertRegex(game.out, r"^[1-9]\d* steps")

    def test_the_window_shows_the_platform(self):
        path = self.folder / "last.bmp"
        game = self.start("arena", "--log-corrections", "--latency", 100, "--screenshot", path,
                          variables={"SDL_VIDEODRIVER": "dummy"})
        if game.wait_for("corrects object|no SDL2").group() == "no SDL2":
            self.skipTest("this build has no window")
        game.signal(signal.SIGTERM)
        self.assertEqual(game.wait(), 0, game)
        picture = path.read_bytes()
        self.assertEqual(struct.unpack_from("<iiHH", picture, 18), (1008, 720, 1, 24))
        self.assertGreater(picture.count(bytes.fromhex("6c6f3f")), 5000)

    def test_wrong_usage_is_explained(self):
        self.assert_fails(self.start("arena", "--crates", 241), 2, "--crates")
        self.assert_fails(self.start("arena", "--headless", "--screenshot", "a.bmp"), 2, "needs a window")
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--game", MODULE, "--", "--crates", 241)
        self.assertEqual(server.wait(), 1, server)
        self.assertIn("from 0 to 240", server.err)

    def test_the_manual_quotes_the_example_as_it_is(self):
        """The section on corrections is left out, since its code is its own."""
        def unindented(text):
            return re.sub(r"(?m)^ +", "", text)

        sources = unindented("".join(path.read_text() for path in (SOURCE / "examples/arena").iterdir()))
        page = (SOURCE / "docs/physics.md").read_text().partition("## Finding out why")
        quoted = page[0] + page[2][page[2].index("\n## "):]
        blocks = re.findall(r"(?s)```(?:cpp|fbs)\n(.*?)```", quoted)
        self.assertTrue(blocks)
        for block in blocks:
            self.assertTrue(unindented(block) in sources, block)
