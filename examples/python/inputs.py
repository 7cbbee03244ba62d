"""Numbers the frames of input, and keeps each until the host has it.

The game adds one frame for each step. Every reply repeats the frames that the host has not confirmed, up to MAX_FRAMES,
so a lost packet loses no input.
"""

from collections import deque

from state import ahead
from tables import Table, make, pack, type_hash

# The host takes up to 63 frames at once, but a reply must fit in a packet, and a frame of Cubes takes about 90 bytes.
MAX_FRAMES = 10


class Inputs:
    def __init__(self) -> None:
        self.frames: deque[Table] = deque(maxlen=MAX_FRAMES)
        self._made = 0

    @property
    def first_frame(self) -> int:
        return self._made - len(self.frames) + 1

    def add_frame(self, id: int, type: str, values: Table) -> None:
        """Adds a frame that steers one object."""
        input = make("replicate.protocol.Input", id=id, type=type_hash(type), body=pack(values))
        self.frames.append(make("replicate.protocol.Frame", inputs=[input]))
        self._made += 1

    def confirm(self, state: Table) -> None:
        """Forgets the frames that this state packet says have reached the host."""
        if state.inputConsumed == 0:
            return
        while self.frames and ahead(state.inputConsumed + state.inputWaiting, self.first_frame) >= 0:
            self.frames.popleft()
