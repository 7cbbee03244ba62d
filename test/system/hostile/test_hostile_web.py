"""A server's WebSocket and WebTransport listeners among clients that misbehave. All are the test's own, on loopback."""

import contextlib
import os

from scenario import AmongHostileClients
from web_clients import QuicAttacks, WssAttacks

# docs/security.md states this.
MOST_MEMORY = 72 * 2**20


class Hostile(AmongHostileClients):
    def start_listener(self, scheme):
        """Returns the server, and the arguments with which a bot reaches it. The first is the URL."""
        self.closer = contextlib.ExitStack()
        self.addCleanup(self.closer.close)
        server = self.start("replicate-server", "--listen", f"{scheme}://127.0.0.1:0", "--json")
        url = server.wait_for(r"listening on (\S+:\d+)\D").group(1)
        return server, [url, "--certificate-hash", server.wait_for(r"certificate with the hash (\w{64})").group(1)]

    def test_honest_bots_play_on_among_hostile_websocket_clients(self):
        server, reach = self.start_listener("wss")
        attacks = WssAttacks(reach[0], self.closer)
        self.play_among(attacks, server, reach, players=8, waves=2, most_memory=MOST_MEMORY)

    def test_honest_bots_play_on_among_hostile_webtransport_clients(self):
        server, reach = self.start_listener("webtransport")
        attacks = QuicAttacks(reach[0], os.environ["REPLICATE_QUIC_PEERS"], self.hold_socket()[0], self.closer)
        self.play_among(attacks, server, reach, players=8, waves=2, most_memory=MOST_MEMORY)
