"""The client's copy of the world.

The host gives each object in the client's view a numbered slot, and its updates name the slot. state.py passes each
update here as its packet arrives.
"""

from dataclasses import dataclass, field
from typing import Any, Iterable, Optional

from tables import Table, enum_name, type_hash, unpack


@dataclass
class Replica:
    id: int
    type: str
    # The keys are flatc's names for the fields. The fields that this client may not see are missing.
    fields: dict[str, Any] = field(default_factory=dict)


def patched(old: list[Any], elements: list[Any], patch: Table) -> list[Any]:
    """Resizes a vector, and writes `elements` into the patch's runs, which are pairs of first index and count."""
    vector = old[:patch.length] + [None] * (patch.length - len(old))
    runs = [] if patch.runs is None else list(patch.runs)
    taken = 0
    for first, count in zip(runs[::2], runs[1::2]):
        vector[first:first + count] = elements[taken:taken + count]
        taken += count
    return vector


class Mirror:
    def __init__(self, object_types: Iterable[str]) -> None:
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
            self._set_fields(self.slots[update.slot], update)

    @staticmethod
    def _set_fields(replica: Replica, update: Table) -> None:
        # flatc lists a table's attributes in the order of their ids, so an id is an index into this list. That would
        # not hold after a deprecated field, but Cubes has none.
        values = list(vars(unpack(replica.type, bytes(update.values))).items())
        patches = {patch.field: patch for patch in update.patches or []}
        for field_id in update.fields:
            name, value = values[field_id]
            if field_id in patches:
                value = patched(replica.fields.get(name, []), [] if value is None else list(value), patches[field_id])
            replica.fields[name] = value
