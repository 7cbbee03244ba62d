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
INCLUDE = SOURCE / "libreplicate" / "include"
SESSIONS = ["packed", "tables", "ring"]
COMMANDS = ["replicate-server", "replicate-server token", "replicate-client", "replicate-client watch",
            "replicate-client bots", "replicate-client compare", "replicate-gen"]


def output(*command: Word) -> str:
    return subprocess.check_output([str(word) for word in command], text=True, env=inherited_environment(), timeout=120)


def frozen(name: str) -> list[str]:
    return (FROZEN / name).read_text().splitlines()


def wire(*arguments: Word) -> list[str]:
    return output(BUILT / f"frozen_wire_{RELEASE}", *arguments).splitlines()


def exported() -> list[str]:
    listing = output(os.environ["NM"], "-D", "--defined-only", os.environ["REPLICATE_LIBRARY"])
    return sorted(line.split()[-1] for line in listing.splitlines())


def fingerprints(schemas: list[Path], scratch: Path) -> list[str]:
    said = [output(BIN / "replicate-gen", schema, "-o", scratch) for schema in schemas]
    return [schema.name + " " + re.findall(r"[0-9a-f]{16}\b", text)[-1] for schema, text in zip(schemas, said)]


def options() -> list[str]:
    found = []
    for command in COMMANDS:
        program, *words = command.split()
        names = re.findall(r"(?<![\w-])(--[a-z][a-z-]+|-[A-Za-z]\b)", output(BIN / program, *words, "--help"))
        found += [f"{command} {name}" for name in sorted(set(names))]
    return found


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
