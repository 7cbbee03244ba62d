"""The README's first program and the demo."""

import os
import re
import signal

from harness import BIN, SOURCE, EndToEnd

DEMO = SOURCE / "examples/cubes/demo.sh"
BOTS = 32


def bots_played(demo):
    """Whether the bots' live figures showed all of them in the game while its world still moved."""
    return f"{BOTS}/{BOTS} connected, {BOTS} ready" in demo.err.partition("paused from tick")[0]


class Examples(EndToEnd):
    def run_demo_until(self, was_in_time, programs, seconds):
        """The demo runs by the clock, so a machine that is too slow for a short run gets a longer one."""
        for length in (seconds, 12, 48):
            demo = self.start(DEMO, programs, "--headless", "--seconds", length)
            demo.wait()
            if was_in_time(demo):
                return demo
        self.fail(f"the bots never joined in time: {demo}")

    def test_the_minimal_clients_replica_rises_and_sinks(self):
        minimal = self.start("minimal")
        self.assertEqual(minimal.wait(), 0, minimal)
        heights = [f"it is at {height} m" for height in (1.5, 1, 0.5, 0)]
        self.assertEqual(minimal.out.splitlines(), ["a ball appeared at 0 m", *heights])

    def test_the_demo_shows_live_figures_and_ends_with_no_mismatches(self):
        demo = self.run_demo_until(bots_played, BIN, 3)
        self.assertEqual(demo.wait(), 0, demo)
        # Bots that had sent nothing and received nothing would have no mismatches either.
        deltas, accepted = re.search(r"(\d+) deltas, .*; (\d+) accepted", demo.err).groups()
        self.assertGreater(int(deltas), BOTS)
        self.assertGreater(int(accepted), 0)
        self.assertGreater(int(re.search(r"compared (\d+) replicas", demo.err).group(1)), BOTS)
        self.assertEqual(demo.out.splitlines()[-1], "mismatches: 0")

    def test_the_demo_fails_when_a_replica_differs(self):
        (self.folder / "replicate-server").symlink_to(BIN / "replicate-server")
        client = self.folder / "replicate-client"
        client.write_text(
            "#!/bin/sh\n"
            """[ "$1" != compare ] || sed -i 's/"seed":1/"seed":2/' "$2"\n"""
            f'exec "{BIN}/replicate-client" "$@"\n'
        )
        client.chmod(0o755)
        demo = self.run_demo_until(lambda run: "bots became ready" not in run.err, self.folder, 1)
        self.assertEqual(demo.wait(), 1, demo)
        self.assertEqual(demo.out.splitlines()[-1], f"mismatches: {BOTS}")

    def test_an_interrupted_demo_leaves_no_process_behind(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number.name):
                demo = self.start(DEMO, BIN, "--headless", "--seconds", 600)
                demo.wait_for("connected")
                demo.signal(number)
                self.assertEqual(demo.wait(), 128 + number, demo)
                with self.assertRaises(ProcessLookupError):
                    os.killpg(demo.pid, 0)

    def test_the_demo_explains_wrong_usage(self):
        self.assert_fails(self.start(DEMO, BIN, "--frobnicate"), 2, "--frobnicate")
        self.assert_fails(self.start(DEMO, BIN, "--seconds", "soon"), 2, "--seconds")
        self.assert_fails(self.start(DEMO, self.folder), 1, "replicate-server is missing")
