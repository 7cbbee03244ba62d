"""The client's copy of the world.

The host gives each object in the client's view a numbered slot, and its updates name the slot. state.py passes each
update here as its packet arrives.
"""

from dataclasses import dataclass, field
from typing import Any, Iterable, Mapping, Optional

from patches import Patcher
from tables import Table, enum_name, type_hash, unpack


@dataclass
class Replica:
    id: int
    type: str
    # The keys are flatc's names for the fields. The fields that this client may not see are missing.
    fields: dict[str, Any] = field(default_factory=dict)


class Mirror:
    def __init__(self, object_types: Iterable[str], keys: Mapping[str, str]) -> None:
        self._patcher = Patcher(keys)
        self._types = {type_hash(name): name for name in object_types}
        self.slots: dict[int, Replica] = {}
        # The slots for which the next reply asks for a full update.
        self.resyncs: set[int] = set()

    def find(self, id: int) -> Optional[Replica]:
        return next((replica for replica in self.slots.values() if replica.id == id), None)

    def first(self, type: str) -> Optional[Replica]:
        return next((replica for replica in self.slots.values() if replica.type == type), None)

    def forget(self, replica: Replica) -> None:
        """Drops a replica, and asks the host for it again."""
        slot = next(slot for slot, held in self.slots.items() if held is replica)
        del self.slots[slot]
        self.resyncs.add(slot)

    def apply(self, update: Table) -> None:
        form = enum_name("replicate.protocol.Form", update.form)
        if form == "Delta" and update.slot not in self.slots:
            self.resyncs.add(update.slot)
            return
        self.resyncs.discard(update.slot)
        if form in ("Destroyed", "OutOfView"):
            self.slots.pop(update.slot, None)
            return
        if form == "Full":
            self.slots[update.slot] = Replica(update.id, self._types[update.type])
        if update.fields is not None:
            replica = self.slots[update.slot]
            self._patcher.set_fields(replica.fields, unpack(replica.type, bytes(update.values)), update)
