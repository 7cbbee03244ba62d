"""Runs Replicate and the two references back to back, and prints how they compare. Call it through ./dev bench."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

from bench_chart import chart
from bench_report import COLYSEUS, PLAIN, REPLICATE, Figures, Results, tables

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build" / "bin"
PAGE = ROOT / "docs" / "performance.md"
NODE = ["node", "--single-threaded", "--max-semi-space-size=64", str(ROOT / "test/bench/colyseus/main.js")]
SCENES = ["match", "royale", "world", "crowd", "mixed"]
BEGIN, END = "<!-- ./dev bench --publish writes from here -->\n", "<!-- to here -->\n"

# The references get fewer ticks where theirs are slow. Colyseus spends a sixth of its own on warming up.
PLAIN_TICKS = {"match": 300, "royale": 300, "world": 100, "crowd": 100}
COLYSEUS_TICKS = {"match": 360, "royale": 360, "world": 12, "crowd": 24}


def output_of(command: list[str], given: bytes = b"") -> bytes:
    result = subprocess.run(command, input=given, stdout=subprocess.PIPE)
    if result.returncode != 0:
        said = result.stdout[:500].decode(errors="replace")
        sys.exit(f"bench: exit status {result.returncode} from: {' '.join(command)}\n{said}")
    return result.stdout


def measure(system: str, scene: str, options: list[str]) -> Figures:
    """Each program checks its own clients' replicas, and fails if one is wrong."""
    if system == REPLICATE:
        line = output_of([str(BIN / "replicate-bench"), scene, *options, "--json"])
    elif system == PLAIN:
        line = output_of([str(BIN / "bench-plain"), scene, *options, f"--ticks={PLAIN_TICKS[scene]}"])
    else:
        trace = output_of([str(BIN / "bench-trace"), scene, *options, f"--ticks={COLYSEUS_TICKS[scene]}"])
        line = output_of(NODE, trace)
    return {name: value for name, value in json.loads(line).items() if name != "scene"}


def compare(scene: str, rounds: int, options: list[str]) -> dict[str, Figures]:
    runs: dict[str, list[Figures]] = {REPLICATE: []}
    if scene in PLAIN_TICKS:
        runs |= {PLAIN: [], COLYSEUS: []}
    for turn in range(rounds):
        for system, done in runs.items():
            # Colyseus plays `world` only once, because that run takes as long as all the others of the scene.
            if (system, scene) == (COLYSEUS, "world") and turn != rounds // 2:
                continue
            done.append(measure(system, scene, options))
            print(f"{scene}, round {turn + 1}, {system}: {done[-1]['ms_per_tick']:.2f} ms", file=sys.stderr)
    medians = {
        system: {name: statistics.median(run[name] for run in done) for name in done[0]}
        for system, done in runs.items()
    }
    medians[REPLICATE]["host_mb"] = measure(REPLICATE, scene, [*options, "--sample=0"])["peak_mb"]
    return medians


def publish(results: Results) -> None:
    head, begin, rest = PAGE.read_text().partition(BEGIN)
    _, end, tail = rest.partition(END)
    if not end:
        sys.exit(f"bench: {PAGE} has lost the comments that mark its tables")
    PAGE.write_text(f"{head}{begin}\n{tables(results)}\n{end}{tail}")
    PAGE.with_suffix(".svg").write_text(chart(results))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description="Compares Replicate with two references.")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="runs to take the median of (default: 3)")
    parser.add_argument("--seed", default="1", metavar="N", help="for the workload (default: 1)")
    parser.add_argument("--scale", default="1", metavar="K", help="multiply clients, objects and area (default: 1)")
    parser.add_argument("--publish", action="store_true", help="put the tables and the chart in docs/performance.md")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    options = [f"--seed={arguments.seed}", f"--scale={arguments.scale}"]
    results = {scene: compare(scene, arguments.rounds, options) for scene in SCENES}
    print(tables(results))
    (ROOT / "build" / "performance.json").write_text(json.dumps(results, indent=2) + "\n")
    (ROOT / "build" / "performance.svg").write_text(chart(results))
    print("The chart is build/performance.svg, and every median is in build/performance.json.")
    if arguments.publish:
        publish(results)


if __name__ == "__main__":
    main()
