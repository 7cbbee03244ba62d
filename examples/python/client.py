"""A connection to any game, which joins, sends commands and inputs, and collects outcomes.

The game calls Client.step() in a loop. Each call sends one reply, with acknowledgements and inputs, and then handles
what arrives during one tick.
"""

import time
from typing import Iterable, Mapping, Optional

from inputs import Inputs
from link import RELIABLE, STATE, Closed, Link
from mirror import Mirror
from state import StateReceiver
from tables import Table, enum_name, generated, pack, type_hash, wrap

PROTOCOL = 1
MAX_RESYNCS = 32


class Client:
    def __init__(self, link: Link, object_types: Iterable[str], keys: Optional[Mapping[str, str]] = None) -> None:
        """`keys` gives the name of the `key` field of each table that has one, as in {"game.Item": "uid"}."""
        self.mirror = Mirror(object_types, keys or {})
        self.inputs = Inputs()
        self.ready = False
        self.paused = False
        # For each command's ticket: the name of its outcome's status, and the number of the game's refusal.
        self.outcomes: dict[int, tuple[str, int]] = {}
        self._link = link
        self._state: Optional[StateReceiver] = None
        self._ticket = 0
        self._step_length = 0.1
        self._step_end = time.monotonic()

    def join(self, fingerprint: int, hello: Table, build_id: Optional[str]) -> None:
        encoding = generated("replicate.protocol.Encoding").Tables
        self._link.send(RELIABLE, wrap(
            "Join", protocol=PROTOCOL, fingerprint=fingerprint, encoding=encoding, hello=pack(hello), buildId=build_id))

    def command(self, type: str, values: Table) -> int:
        """Sends a command, and returns the ticket under which the outcome will come."""
        self._ticket += 1
        self._link.send(RELIABLE, wrap("Message", type=type_hash(type), ticket=self._ticket, body=pack(values)))
        return self._ticket

    def step(self) -> None:
        """Sends a reply, and receives for the length of a tick."""
        if self._state is not None:
            self._reply(self._state)
        self._step_end = max(self._step_end + self._step_length, time.monotonic())
        for channel, kind, body in self._link.receive(self._step_end):
            if channel == RELIABLE:
                self._on_reliable(kind, body)
            elif kind == "State" and self._state is not None and self._state.receive(body):
                self.inputs.confirm(body)

    def _on_reliable(self, kind: str, body: Table) -> None:
        if kind == "Welcome":
            self._state = StateReceiver(self.mirror, body.tick)
            self._step_length = 1 / body.tickRate
        elif kind == "Progress":
            self.ready = body.done >= 1
        elif kind == "Pause":
            self.paused = body.paused
        elif kind == "Outcome":
            self.outcomes[body.ticket] = enum_name("replicate.protocol.Status", body.status), body.refusal
        elif kind == "Goodbye":
            raise Closed(body.code, (body.reason or b"").decode(errors="replace"))

    def _reply(self, state: StateReceiver) -> None:
        self._link.send(STATE, wrap(
            "Reply", sequence=state.sequence, applied=state.applied(), resync=sorted(self.mirror.resyncs)[:MAX_RESYNCS],
            firstFrame=self.inputs.first_frame, frames=list(self.inputs.frames)))
