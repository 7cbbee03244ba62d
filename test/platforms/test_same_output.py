"""Another platform plays each release's tapes, and writes the same bytes as this machine."""

from harness import SOURCE
from target import SUFFIX, OnTarget

RELEASES = sorted((SOURCE / "test" / "compatibility").glob("[0-9]*"))


class SameOutput(OnTarget):
    maxDiff = None

    def written_by(self, start, program, arguments):
        """Runs a program whose last argument is an empty folder, and gives the files that it wrote there."""
        folder = self.folder / start.__name__
        folder.mkdir(exist_ok=True)
        process = start(program, *arguments, folder)
        self.assertEqual(process.wait(), 0, process)
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        for path in folder.iterdir():
            path.unlink()
        return files

    def assert_writes_the_same(self, program, *arguments):
        here = self.written_by(self.start_here, program, arguments)
        there = self.written_by(self.start_on_target, program, arguments)
        self.assertEqual(sorted(there), sorted(here))
        for name in here:
            with self.subTest(name):
                self.assertGreater(len(here[name]), 0)
                for number, lines in enumerate(zip(there[name].splitlines(), here[name].splitlines()), 1):
                    self.assertEqual(*lines, f"line {number}")
                self.assertTrue(there[name] == here[name], "the files differ in length or in their line ends")
        return set(here)

    def test_packets_fingerprints_saves_recordings_and_films(self):
        names = self.assert_writes_the_same("test/bin/transcript")
        self.assertEqual({name.rpartition(".")[2] for name in names}, {"packets", "txt", "save", "recording", "film"})

    def test_generated_code(self):
        if SUFFIX == ".js":
            self.skipTest("the generator is not built for the web")
        for schema in ("examples/cubes/cubes.fbs", "test/unit/schema/every_kind.fbs", "test/sim/saves/saves.fbs"):
            self.assertTrue(self.assert_writes_the_same("bin/replicate-gen", SOURCE / schema, "-o"))

    def test_each_side_of_each_tape_hears_what_it_heard_at_the_release(self):
        tapes = [(release, path) for release in RELEASES for path in sorted(release.glob("*.heard"))]
        self.assertGreaterEqual(len(tapes), 6)
        for release, path in tapes:
            lines = path.read_text().splitlines()
            players = [f"player{number}" for number in range(4)]
            for side in ["all", *(players if path.stem.startswith("ring") else ["client", "host"])]:
                with self.subTest(tape=path.stem, side=side):
                    wire = self.start_on_target(f"test/compatibility/frozen_wire_{release.name}", release, path.stem,
                                                side, self.folder / "sent")
                    self.assertEqual(wire.wait(), 0, wire)
                    then = [line for line in lines if side == "all" or line.startswith(side)]
                    self.assertNotEqual(then, [])
                    self.assertEqual(wire.out.splitlines(), then)
