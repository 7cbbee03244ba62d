"""Today's hosts, clients and rings still play with a release's. docs/testing.md says what each file holds."""

import os
import statistics
from pathlib import Path

import flat
import schemas
import tapes
from harness import EndToEnd, Process, Word, address_of
from release import BUILT, FROZEN, MATCHES, RELEASE, RINGS, SDK, frozen, wire

REGATTAS = [session for session in MATCHES if session.startswith("regatta")]
REGATTA_LATENCY_MS = 150
# How many frames a client makes after these depends on its clock.
STEADY_FRAMES = range(1, 60)
PLAYERS = [f"player{number}" for number in range(4)]
KINDS_IN_A_RING = 14
KNOCK = 0


def tape_of(session: str) -> Path:
    return FROZEN / f"{session}.tape"


class Playback(EndToEnd):
    maxDiff = None

    def play(self, session: str, side: str, *budget: int, level: int = 0) -> Path:
        """The side must hear what it heard then. Gives the tape of what it sent."""
        sent = self.folder / f"{session}-{side}"
        then = [line for line in frozen(f"{session}.heard") if side == "all" or line.startswith(side)]
        self.assertNotEqual(then, [])
        self.assertEqual(wire(session, side, sent, *budget, level=level), then, f"{side} in {session}")
        return sent


class Matches(Playback):
    def test_a_client_reaches_the_recorded_states(self):
        for session in MATCHES:
            self.play(session, "client")

    def test_a_host_hears_the_recorded_messages_and_inputs(self):
        for session in MATCHES:
            self.play(session, "host")

    def test_a_host_that_schedules_otherwise_hears_the_same(self):
        self.play("harbour-packed", "host", 3000)

    def test_todays_writers_say_the_same(self):
        sent = {session: self.play(session, "all", level=1) for session in MATCHES}
        recorded = tapes.calm_updates(tape_of("harbour-packed"))
        self.assertGreater(len(recorded), 10)
        self.assertEqual(recorded - tapes.calm_updates(sent["harbour-packed"]), set())

    def test_a_rebuilt_game_hears_the_same_at_the_highest_level(self):
        for session in MATCHES:
            self.play(session, "all")

    def test_a_client_repeats_its_frames_from_the_first_that_has_not_arrived(self):
        for session in REGATTAS:
            packed = session.endswith("packed")
            arrived = dict(tapes.confirmation(state, packed) for state in tapes.states(tape_of(session)))
            sent = [tapes.frames(reply, packed) for reply in tapes.replies(self.play(session, "client"))]
            gaps = [frames.start - arrived[sequence] for sequence, frames in sent
                    if frames and arrived[sequence] in STEADY_FRAMES]
            # The oldest are left out when they do not all fit.
            self.assertEqual((min(gaps), statistics.median(gaps)), (1, 1), session)

    def test_a_host_says_which_frames_have_arrived(self):
        for session in REGATTAS:
            packed = session.endswith("packed")
            given = [(reply.at, tapes.frames(reply, packed)[1]) for reply in tapes.replies(tape_of(session))]
            said = {state.at - REGATTA_LATENCY_MS: tapes.confirmation(state, packed)[1]
                    for state in tapes.states(self.play(session, "host"))}
            errors = [newest - max(frames[-1] for at, frames in given if frames and at <= now)
                      for now, newest in said.items() if newest]
            self.assertEqual(set(errors), {0}, session)

    def test_the_tapes_have_every_envelope_field_and_value(self):
        schema = schemas.load(SDK / "schemas/protocol.fbs")
        unheard = tapes.vocabulary(schema)
        for session in MATCHES:
            for packet in tapes.packets(tape_of(session)):
                if packet.channel != 1 or session.endswith("tables"):
                    unheard -= set(tapes.spoken(schema, schema.root, flat.root(packet.data)))
        # Of these two, the first is never sent, and the second never leaves its process.
        self.assertEqual(unheard, {"replicate.protocol.Body.NONE", "replicate.protocol.Encoding.InPlace"})


class Rings(Playback):
    def test_each_player_follows_the_recorded_match_and_answers_as_it_did(self):
        def gist(packets):
            return {packet.data.hex() if tapes.ring_kind(packet) == KNOCK else tapes.ring_kind(packet)
                    for packet in packets}

        for session in RINGS:
            recorded = tapes.packets(tape_of(session))
            for side in PLAYERS:
                then = gist(packet for packet in recorded if tapes.ring_sender(packet) == side)
                self.assertEqual(gist(tapes.packets(self.play(session, side))), then, f"{side} in {session}")

    def test_todays_players_play_the_same_match(self):
        for session in RINGS:
            self.play(session, "all")

    def test_each_tape_has_every_message(self):
        for session in RINGS:
            kinds = set(map(tapes.ring_kind, tapes.packets(tape_of(session))))
            self.assertEqual(kinds, set(range(KINDS_IN_A_RING)), session)


class Udp(EndToEnd):
    """The release's Python client has none of the library's code, so it speaks ENet and Noise as they were."""

    def start_script(self, name: str, *arguments: Word) -> Process:
        return self.start(os.environ["CLIENT_PYTHON"], "-B", FROZEN / name, *arguments,
                          variables={"PYTHONPATH": str(SDK / "python")})

    def test_the_old_client_joins_todays_server(self):
        server = self.start_server("--key", FROZEN / "server.key", "--game", BUILT / f"built_module_{RELEASE}.so",
                                   "--", "--stay")
        fingerprint = dict(map(str.split, frozen("fingerprints.txt")))["game.fbs"]
        client = self.start_script("sailor.py", address_of(server), *frozen("server.pub"), fingerprint)
        client.wait_for("^load")
        totals = server.stop()
        self.assertEqual(client.wait(), 0, client)
        self.assertEqual(client.out.splitlines(), ["lamp 60", "load Accepted", "closed 12"])
        self.assertEqual((totals["joined"], totals["dropped"]), (1, 0))

    def test_a_gatherer_takes_the_old_handshake_with_a_match_key_and_refuses_another_version(self):
        gatherer = self.start("lockstep", "--gather", 2, "--listen", "127.0.0.1:0", "--key", "sésame")
        stranger = self.start_script("stranger.py", address_of(gatherer), "sésame")
        self.assertEqual(stranger.wait(), 0, stranger)
        self.assertEqual(stranger.out, "kind 1 code 5\n")
