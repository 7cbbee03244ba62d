"""Joins a Cubes server, and plays until it closes or Ctrl-C is pressed."""

import argparse
import re
import sys
from pathlib import Path

from client import Client
from dump import write_dump
from link import HOST_CLOSED, Closed, Link
from play import OBJECT_TYPES, play
from tables import make


def address(text: str) -> tuple[str, int]:
    host, port = text.split(":")
    if not 0 < int(port) < 65536:
        raise ValueError(text)
    return host, int(port)


def fingerprint(text: str) -> int:
    if not re.fullmatch("[0-9a-fA-F]{16}", text):
        raise ValueError(text)
    return int(text, 16)


def public_key(text: str) -> bytes:
    if not re.fullmatch("x25519-public:[0-9a-fA-F]{64}", text):
        raise ValueError(text)
    return bytes.fromhex(text[-64:])


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(text)
    return float(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", type=address, metavar="ADDR:PORT")
    parser.add_argument("--fingerprint", type=fingerprint, required=True, help="what replicate-gen prints for Cubes")
    parser.add_argument("--server-key", type=public_key, metavar="KEY", help="join only the server with this key")
    parser.add_argument("--build-id", metavar="TEXT", help="for a server that asks for one")
    parser.add_argument("--loss", type=share, default=0.0, metavar="P", help="the share of unreliable packets to lose")
    parser.add_argument("--dump", type=Path, metavar="FILE", help="write the replicas at the end")
    return parser.parse_args()


def run(options: argparse.Namespace) -> None:
    host, port = options.address
    link = Link(host, port, options.server_key, options.loss)
    client = Client(link, OBJECT_TYPES)
    try:
        client.join(options.fingerprint, make("cubes.Hello", name="Python"), options.build_id)
        play(client)
    except Closed as closed:
        if closed.code != HOST_CLOSED:
            raise
        print(closed)
    finally:
        link.close()
        if options.dump:
            write_dump(options.dump, client.mirror.slots.values())


if __name__ == "__main__":
    try:
        run(parse_options())
    except KeyboardInterrupt:
        pass
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error}; PYTHONPATH must name flatc's output, as README.md shows")
    except OSError as error:
        sys.exit(f"error: {error}")
