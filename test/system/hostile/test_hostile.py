"""A server among clients that misbehave, or whose address changes. All are the test's own, on loopback."""

import random
import re
import select
import time
from pathlib import Path

import envelopes
from clients import RELIABLE, Intruder, Stallers, send_junk
from harness import EndToEnd, address_of, is_sanitized, wait_for_accepted
from relays import port_of

# docs/security.md states this.
MOST_MEMORY = 48 * 2**20
WAVES = 4
BEATS = 30
BEAT = 0.1


def fingerprint_of(server):
    """Learns the server's fingerprint, which it tells to any client that joins with a wrong one."""
    asker = Intruder(server)
    asker.send(RELIABLE, envelopes.join(0))
    asker.read_until(lambda: b"fingerprint" in asker.heard)
    return int(re.search(rb"fingerprint is (\w{16})", asker.heard).group(1), 16)


def peak_memory(process):
    """None where it would say nothing about the server: off Linux, or under a sanitizer."""
    folder = Path("/proc", str(process.pid))
    if not folder.exists() or is_sanitized():
        return None
    return 1024 * int(re.search(r"VmHWM:\s*(\d+) kB", (folder / "status").read_text()).group(1))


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


class Hostile(EndToEnd):
    def test_honest_bots_play_on_among_hostile_clients(self):
        server = self.start_server()
        address = address_of(server)
        bots = self.start_client("bots", server, "--count", 32)
        bots.wait_for("32 ready")
        fingerprint = fingerprint_of(address)
        sender, _ = self.hold_socket()
        junk = random.Random(1)
        deaf = [Intruder(address).join(fingerprint) for _ in range(4)]
        kept, newcomers = [], []

        def floods_ended():
            return len(re.findall(r"dropped connection.*(a second|faster than)", server.err))

        for wave in range(WAVES):
            accepted = wait_for_accepted(bots, 1)
            kept += [Intruder(address) for _ in range(10)]
            kept.append(Intruder(address).join(fingerprint))
            kept[-1].hoard()
            flooder = Intruder(address).join(fingerprint)
            newcomers.append(self.start_client("bots", server))
            crowd = []
            for beat in range(BEATS):
                next_beat = time.monotonic() + BEAT
                send_junk(sender, address, junk)
                kept.append(Stallers(address, 8))
                if beat % 5 == 0:
                    crowd.append(Stallers(address, 20))
                for stallers in crowd:
                    stallers.pump(junk)
                for client in deaf:
                    client.request(90)
                if floods_ended() == wave:
                    flooder.request(2000)
                time.sleep(max(0, next_beat - time.monotonic()))
            server.wait_until("a flood end", lambda: floods_ended() > wave or flooder.request(2000))
            self.assertGreater(sum(stallers.connected for stallers in crowd), 0)
            newcomers[-1].wait_for("1 ready")
            wait_for_accepted(bots, accepted + 32)

        self.assertEqual(floods_ended(), WAVES, server)
        self.assertRegex(server.err, "dropped a client.*handshake")
        if peak := peak_memory(server):
            print(f"the server's peak memory was {peak / 2**20:.1f} MiB")
            self.assertLess(peak, MOST_MEMORY)
        server.stop()
        for honest, count in [(bots, 32)] + [(newcomer, 1) for newcomer in newcomers]:
            totals = honest.finish()
            self.assertEqual((totals["ready"], totals["dropped"]), (count, 0))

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
