"""Where a release's frozen files are, and how to ask today's build for the same facts."""

import os
import re
import subprocess
from pathlib import Path

from harness import BIN, SOURCE, EndToEnd, Process, Word, address_of, inherited_environment

RELEASE = os.environ["REPLICATE_RELEASE"]
HERE = Path(__file__).resolve().parent
FROZEN = HERE / RELEASE
BUILT = Path(os.environ["REPLICATE_FROZEN"])
SDK = BUILT / f"sdk_{RELEASE}"
INCLUDES = [SOURCE / "libreplicate" / "include", SOURCE / "libreplicate" / "web" / "include"]
# This is empty in a build without replicate::web.
WEB_LIBRARY = os.environ.get("REPLICATE_WEB_LIBRARY", "")
MATCHES = ["harbour-packed", "harbour-tables", "regatta-packed", "regatta-tables"]
RINGS = ["ring-gathered", "ring-listed"]
COMMANDS = ["replicate-server", "replicate-server keygen", "replicate-server token", "replicate-client",
            "replicate-client watch", "replicate-client bots", "replicate-client compare", "replicate-gen", "lockstep"]
# The start of a row of --help: `--name`, `-n`, `-n, --name` or `-n [ --name ]`.
OPTION_ROW = re.compile(r"^  (?=-)(-\w\b)?(?:, | \[ )?(--[a-z][a-z-]*)?", re.MULTILINE)


def output(*command: Word, **variables: str) -> str:
    return subprocess.check_output([str(word) for word in command], text=True, env=inherited_environment() | variables,
                                   timeout=120)


def frozen(name: str) -> list[str]:
    return (FROZEN / name).read_text().splitlines()


def wire(session: str, side: str, sent: Path, *budget: int, level: int = 0) -> list[str]:
    """Plays one side against the frozen tape, or "all" with each other. Writes what was sent; gives what was heard.

    Clients offer the wire level `level`, or with 0 the highest.
    """
    return output(BUILT / f"frozen_wire_{RELEASE}", FROZEN, session, side, sent, *budget,
                  WIRE_LEVEL=str(level)).splitlines()


def exported() -> list[str]:
    libraries = filter(None, (os.environ["REPLICATE_LIBRARY"], WEB_LIBRARY))
    listing = "".join(output(os.environ["NM"], "-D", "--defined-only", library) for library in libraries)
    return sorted(line.split()[-1] for line in listing.splitlines())


def called() -> set[str]:
    """What the program and the module import, as they were built then."""
    objects = (BUILT / f"objects_{RELEASE}.txt").read_text().splitlines()
    return set(re.findall(r" U (rep_\w+)", output(os.environ["NM"], "--undefined-only", *objects)))


def fingerprints(schemas: list[Path], scratch: Path) -> list[str]:
    said = [output(BIN / "replicate-gen", schema, "-o", scratch) for schema in schemas]
    return [schema.name + " " + re.findall(r"[0-9a-f]{16}\b", text)[-1] for schema, text in zip(schemas, said)]


def options() -> list[str]:
    found = []
    for command in COMMANDS:
        program, *words = command.split()
        rows = OPTION_ROW.findall(output(BIN / program, *words, "--help"))
        found += sorted(f"{command} {name}" for row in rows for name in row if name)
    return found


def lockstep_totals(case: EndToEnd) -> list[str]:
    return [f"lockstep {key}" for key in case.start("lockstep", "--headless", "--ticks", 3, "--json").finish()]


def serve(case: EndToEnd, kind: str) -> tuple[Process, list[str]]:
    """Runs a module under the frozen config and keys until it stops the server. Also gives the keys of --json."""
    server = case.start("replicate-server", "--config", FROZEN / "server.ini",
                        "--game", BUILT / f"{kind}_module_{RELEASE}.so")
    token = output(BIN / "replicate-server", "token", "--signing-key", FROZEN / "token.key", "--audience", "port")
    client = case.start("replicate-client", "watch", address_of(server), "--json", "--schema", FROZEN / "game.fbs",
                        "--server-key", FROZEN / "server.pub", "--build-id", "one", "--token", token.strip(),
                        "--hello", '{"name":"pilot"}')
    totals = {"client": client.finish(), "server": server.finish()}
    case.assertEqual((totals["client"]["ready"], totals["server"]["joined"]), (1, 1))
    case.assertIn("Sample", client.out)
    case.assertIn("the match is over", client.err)
    return server, [f"{program} {key}" for program, keys in totals.items() for key in keys]
