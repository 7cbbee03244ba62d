"""Prints what the inspector costs in a world of 100,000 objects. docs/inspector.md has the command."""

import re
import shutil
import statistics
import time
import unittest
from pathlib import Path

from browser import Browser
from harness import BIN
from inspected import JOURNAL, MEADOW, MEADOW_SCHEMA, REALM

# Zooms a little in each frame. Reading a pixel makes the canvas finish its drawing within the time taken.
FRAMES = """
const done = arguments[0], map = document.getElementById("map"), times = [], next = requestAnimationFrame.bind(window);
window.requestAnimationFrame = (draw) => next(() => {
  const start = performance.now();
  draw();
  map.getContext("2d").getImageData(0, 0, 1, 1);
  times.push(performance.now() - start);
});
(function turn() {
  map.dispatchEvent(new WheelEvent("wheel", { deltaY: times.length % 2 ? 4 : -4, clientX: 400, clientY: 300 }));
  if (times.length < 200) return next(turn);
  window.requestAnimationFrame = next;
  done(times);
})();
"""


def report(what, times):
    print(f"{what}: median {statistics.median(times):.2f} ms, p90 {statistics.quantiles(times, n=10)[-1]:.2f}")


class Measure(Browser):
    def test_looking(self):
        self.serve(*MEADOW)
        self.start_client("bots", self.server, *MEADOW_SCHEMA, "--count", 10)
        client = self.wait_for_clients(10)[0]["id"]
        for what, box in (("the whole world", ""), ("1% of it", "&box=0,0,400,400")):
            heads = [self.map(f"plane=xz&client={client}{box}")[0] for _ in range(50)]
            report(f"tick thread, {what}", [head["cost_ms"] for head in heads])
        self.open()
        self.see("#map-count", "objects drawn")
        report("frame, the whole world", self.page.execute_async_script(FRAMES))

    def tick_thread_ms_a_tick(self, path):
        """The server's CPU time, with one request for the path after each of 200 ticks."""
        def spent():
            return int(Path(f"/proc/{self.server.pid}/schedstat").read_text().split()[0]) / 1e6

        start = spent()
        for _ in range(200):
            self.api(path)
        return (spent() - start) / 200

    def test_reading_a_vector(self):
        for length in (1000, 1_000_000):
            self.serve(*JOURNAL, "--", length)
            path = f"object?id={self.objects_of('journal.Journal')[0]['id']}&elements=50&skip.samples={length - 50}"
            time.sleep(1)
            print(f"a tick and a page of {length} elements: {self.tick_thread_ms_a_tick(path):.3f} ms")
            self.server.stop()

    def test_reading_a_map(self):
        for length in (1000, 60_000):
            self.serve(*REALM, "--", length)
            path = f"object?id={self.objects_of('realm.Hero')[1]['id']}&elements=50&skip.bag.items={length - 50}"
            time.sleep(1)
            print(f"a tick and a page of {length} entries: {self.tick_thread_ms_a_tick(path):.3f} ms")
            self.server.stop()

    def instructions(self, ticks, *options):
        """Of every thread."""
        run = self.start(
            shutil.which("valgrind"), "--tool=callgrind", f"--callgrind-out-file={self.folder / 'out'}",
            BIN / "replicate-server", "--listen", "127.0.0.1:0", *MEADOW, *options, "--", ticks)
        self.assertEqual(run.wait(), 0, run)
        return int(re.search(r"Collected : (\d+)", run.err).group(1))

    def test_not_looking(self):
        off, on = ((self.instructions(110, *options) - self.instructions(10, *options)) / 100
                   for options in ((), ("--http", "127.0.0.1:0")))
        print(f"instructions a tick: {off:.0f} without --http, {on:.0f} with it, {on / off - 1:+.3%}")


if __name__ == "__main__":
    unittest.main()
