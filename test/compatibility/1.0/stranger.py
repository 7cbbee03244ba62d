"""stranger.py ADDR:PORT MATCH_KEY: knocks at a ring in a version that does not exist, and prints the answer."""

import hashlib
import sys

import enet
from dissononce.processing.modifiers.psk import PSKPatternModifier

import link
import noise


def main(address: str, match_key: str) -> None:
    def keyed_handshake() -> noise.Handshake:
        handshake = noise.Handshake()
        pattern = PSKPatternModifier(0).modify(noise.NXHandshakePattern())
        handshake._state.initialize(pattern, True, noise.PREAMBLE, psks=[hashlib.sha256(match_key.encode()).digest()])
        return handshake

    link.Handshake = keyed_handshake
    host, port = address.split(":")
    gatherer = link.Link(host, int(port), None, 0)
    # kind:5 from:3 epoch:32, and then a Knock's version:16 or a Refusal's code:16.
    gatherer.send(link.RELIABLE, bytes(5) + b"\xff\xff")
    answer = gatherer._seal.open(link.RELIABLE, gatherer._await(enet.EVENT_TYPE_RECEIVE).packet.data)
    print("kind", answer[0] & 31, "code", int.from_bytes(answer[5:7], "little"))
    gatherer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
