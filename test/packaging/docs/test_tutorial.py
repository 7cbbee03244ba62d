"""Follows docs/tutorial.md in an empty folder: saves its files, and types its commands."""

import os
import re
import signal
import subprocess

from harness import EndToEnd, address_of, inherited_environment
from manual import pages

PAGE = pages()["tutorial"]
ADDRESS = "127.0.0.1:7777"


class Tutorial(EndToEnd):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "coop"
        self.project.mkdir()
        (self.folder / "replicate").symlink_to(os.environ["REPLICATE_INSTALLED"])
        self.variables = {"HOME": str(self.folder)}
        self.commands = [line.text for block in PAGE.code("sh") for line in block.lines]
        for block in PAGE.blocks:
            if block.language in {"cmake", "cpp", "fbs"}:
                name = re.match(r"(?://|#) ([\w.]+)\n", block.text)
                self.assertTrue(name, f"{block.fence}: the first line must name the file")
                (self.project / name.group(1)).write_text(block.text, "utf-8")

    def take(self, words):
        """The page's next command, which must have these words."""
        command = self.commands.pop(0)
        self.assertIn(words, command)
        return command

    def run_next(self, words):
        environment = inherited_environment() | self.variables
        done = subprocess.run(["bash", "-c", self.take(words)], cwd=self.project, env=environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def start_next(self, words, server=None):
        """The system picks a port in place of the page's."""
        command = self.take(words).replace(ADDRESS, address_of(server) if server else "127.0.0.1:0")
        return self.start("/bin/bash", "-c", f'cd "$0" && exec {command}', self.project, variables=self.variables)

    def test_the_game_builds_and_plays_in_every_way(self):
        self.run_next("cmake -B")
        self.run_next("cmake --build")

        alone = self.start_next("build/coop Ada")
        for line in ("refused: TooFar", "Ada opened a chest", r"Ada is at .* with [1-9]\d* gold"):
            alone.wait_for(line)
        alone.kill()

        host = self.start_next("Ada host")
        guest = self.start_next("Bob join", host)
        guest.wait_for(r"Bob is at .* with [1-9]\d* gold")
        guest.wait_for(r"Ada is at [^w\n]*\n")
        host.wait_for("Bob is at")
        host.kill()
        guest.kill()

        self.assertRegex(self.run_next("build/coop_test"), r"^Ada has ([1-9]\d*) gold, and Bob \1\n$")

        server = self.start_next("replicate-server")
        player = self.start_next("Ada join", server)
        player.wait_for("Ada opened a chest")
        bots = self.start_next("replicate-client", server)
        self.assertEqual(bots.wait(), 0, bots)
        server.signal(signal.SIGTERM)
        self.assertEqual(server.wait(), 0, server)
        player.wait()
        self.assertIn("shutting down", player.out)
        self.assertEqual(self.commands, [])
