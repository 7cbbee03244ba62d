"""A server among clients that misbehave, or whose address changes. All are the test's own, on loopback."""

import re
import select

from clients import EnetAttacks
from harness import address_of
from relays import port_of
from scenario import AmongHostileClients

# docs/security.md states this.
MOST_MEMORY = 48 * 2**20


class MovingRelay:
    """Passes one client's datagrams to a server from the socket `back`, which may be replaced as a NAT's would be."""

    def __init__(self, front, back, server):
        self.front, self.back = front, back
        self._server = ("127.0.0.1", port_of(server))
        self._client = None

    def pump(self):
        for _ in range(100):
            for ready in select.select([self.front, self.back], [], [], 0.002)[0]:
                data, sender = ready.recvfrom(65536)
                if ready is self.front:
                    self._client = sender
                    self.back.sendto(data, self._server)
                else:
                    self.front.sendto(data, self._client)


class Hostile(AmongHostileClients):
    def test_honest_bots_play_on_among_hostile_clients(self):
        server = self.start_server()
        address = address_of(server)
        attacks = EnetAttacks(address, self.hold_socket()[0])
        self.play_among(attacks, server, [address], players=32, waves=4, most_memory=MOST_MEMORY)

    def test_a_bot_resumes_from_a_new_address(self):
        for grace in (30, 0):
            with self.subTest(grace=grace):
                server = self.start_server("--grace", grace)
                front, address = self.hold_socket()
                relay = MovingRelay(front, self.hold_socket()[0], address_of(server))
                bot = self.start("replicate-client", "bots", address, "--json")

                def relay_until(what, check):
                    return bot.wait_until(what, lambda: relay.pump() or check())

                def verdicts():
                    return max((int(a) + int(b) for a, b in re.findall(r"(\d+) accepted, (\d+)", bot.err)), default=0)

                relay_until("a verdict", verdicts)
                relay.back = self.hold_socket()[0]
                if grace == 0:
                    relay_until("its end", lambda: "1 dropped" in bot.err)
                    self.assertEqual((bot.wait(), server.stop()["resumed"]), (1, 0))
                    continue
                relay_until("its return", lambda: "connection 1 has returned" in server.err)
                before = verdicts()
                relay_until("more verdicts", lambda: verdicts() > before + 5)
                for totals in (bot.stop(), server.stop()):
                    self.assertEqual((totals["joined"], totals["resumed"], totals["dropped"]), (1, 1, 0))
