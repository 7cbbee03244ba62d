"""The course of the hostile-client test, which is the same on every transport."""

import random
import re
import time
from pathlib import Path
from typing import Optional, Protocol

import envelopes
from clients import RELIABLE, Intruder
from harness import EndToEnd, Process, Word, is_sanitized, wait_for_accepted
from relays import Link

BEATS = 30
BEAT = 0.1


class Crowd(Protocol):
    """Peers that stall in the transport's handshake. Pumping takes some of them further, to stall in Noise's."""

    connected: int

    def pump(self, junk: random.Random) -> None: ...


class Attacks(Protocol):
    def link(self) -> Link: ...

    def stop_reading(self, link: Link) -> None: ...

    def send_junk(self, junk: random.Random) -> None: ...

    def stallers(self, count: int) -> Crowd: ...


def fingerprint_of(link: Link) -> int:
    """Learns the server's fingerprint, which it tells to any client that joins with a wrong one."""
    asker = Intruder(link)
    asker.send(RELIABLE, envelopes.join(0))
    asker.read_until(lambda: b"fingerprint" in asker.heard)
    return int(re.findall(rb"fingerprint is (\w{16})", asker.heard)[0], 16)


def peak_memory(process: Process) -> Optional[int]:
    """None where it would say nothing about the server: off Linux, or under a sanitizer."""
    folder = Path("/proc", str(process.pid))
    if not folder.exists() or is_sanitized():
        return None
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+) kB", (folder / "status").read_text())[0])


class AmongHostileClients(EndToEnd):
    def play_among(self, attacks: Attacks, server: Process, reach: list[Word], *, players: int, waves: int,
                   most_memory: int) -> None:
        """`reach` holds the arguments with which an honest bot reaches the listener that is attacked."""
        bots = self.start("replicate-client", "bots", *reach, "--json", "--count", players)
        bots.wait_for(f"{players} ready")
        fingerprint = fingerprint_of(attacks.link())
        junk = random.Random(1)
        deaf = [Intruder(attacks.link()).join(fingerprint) for _ in range(4)]
        for client in deaf:
            attacks.stop_reading(client.link)
        kept: list[object] = []
        newcomers = []

        def floods_ended() -> int:
            return len(re.findall(r"dropped connection.*(a second|faster than)", server.err))

        def flood_unless_over(ended: int) -> bool:
            if floods_ended() > ended:
                return True
            flooder.request(2000)
            return False

        for wave in range(waves):
            accepted = wait_for_accepted(bots, 1)
            kept += [Intruder(attacks.link()) for _ in range(10)]
            hoarder = Intruder(attacks.link()).join(fingerprint)
            hoarder.hoard()
            kept.append(hoarder)
            flooder = Intruder(attacks.link()).join(fingerprint)
            newcomers.append(self.start("replicate-client", "bots", *reach, "--json"))
            crowds = []
            for beat in range(BEATS):
                next_beat = time.monotonic() + BEAT
                attacks.send_junk(junk)
                kept.append(attacks.stallers(8))
                if beat % 5 == 0:
                    crowds.append(attacks.stallers(20))
                for crowd in crowds:
                    crowd.pump(junk)
                for client in deaf:
                    client.request(90)
                flood_unless_over(wave)
                time.sleep(max(0, next_beat - time.monotonic()))
            server.wait_until("a flood end", lambda: flood_unless_over(wave))
            self.assertGreater(sum(crowd.connected for crowd in crowds), 0)
            newcomers[-1].wait_for("1 ready")
            wait_for_accepted(bots, accepted + players)

        self.assertEqual(floods_ended(), waves, server)
        server.wait_for("dropped a client.*handshake")
        if peak := peak_memory(server):
            print(f"the server's peak memory was {peak / 2**20:.1f} MiB")
            self.assertLess(peak, most_memory)
        server.stop()
        for honest, count in [(bots, players)] + [(newcomer, 1) for newcomer in newcomers]:
            totals = honest.finish()
            self.assertEqual((totals["ready"], totals["dropped"]), (count, 0))
