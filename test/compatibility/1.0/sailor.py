"""sailor.py ADDR:PORT PIN FINGERPRINT: joins module.cpp through the release's Python client, over ENet and Noise."""

import sys

from client import Client  # type: ignore[attr-defined]  # mypy finds the folder client/ first.
from link import Closed, Link
from play import wait_for
from tables import make


def main(address: str, pin: str, fingerprint: str) -> None:
    host, port = address.split(":")
    link = Link(host, int(port), bytes.fromhex(pin[-64:]), 0)
    client = Client(link, [f"frozen.{name}" for name in ("Boat", "Buoy", "Chart", "Lamp", "Sample")])
    # The mirror cannot count past Sample's deprecated field.
    set_fields = client.mirror._set_fields
    client.mirror._set_fields = lambda replica, update: replica.type == "frozen.Sample" or set_fields(replica, update)
    client.join(int(fingerprint, 16), make("frozen.Hail", name="pilot"), "one")
    wait_for(client, lambda: client.ready)
    print("lamp", wait_for(client, lambda: client.mirror.first("frozen.Lamp")).fields["watts"])
    ticket = client.command("frozen.Load", make("frozen.Load", n=1, bytes=list(range(250)) * 20))
    print("load", wait_for(client, lambda: client.outcomes.get(ticket))[0], flush=True)
    try:
        wait_for(client, lambda: None)
    except Closed as closed:
        print("closed", closed.code)
    link.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
