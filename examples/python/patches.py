"""Applies the values of an update to the fields that the client holds.

mirror.py calls it for each update. A field comes whole, or else with a Patch that says where its given parts belong.
A table inside such a field has a Change, which lists fields and patches just as the update does.
"""

from typing import Any, Mapping

from tables import Table, enum_name, generated


def listed(vector: Any) -> list[Any]:
    """flatc gives None for a vector that is absent, and a NumPy array for numbers if NumPy is installed."""
    return [] if vector is None else list(vector)


def edit_of(change: Table) -> str:
    return enum_name("replicate.protocol.Edit", change.edit)


class Patcher:
    def __init__(self, keys: Mapping[str, str]) -> None:
        # flatc's Python does not say which field is a table's key.
        self._keys = {generated(name, "T"): key for name, key in keys.items()}

    def set_fields(self, held: dict[str, Any], given: Table, listing: Table) -> None:
        """Sets the fields that `listing` names, which is an Update or a Change."""
        # flatc lists a table's attributes in the order of their ids, so an id is an index into this list. That would
        # not hold after a deprecated field.
        values = list(vars(given).items())
        patches = {patch.field: patch for patch in listed(listing.patches)}
        for field_id in listed(listing.fields):
            name, value = values[field_id]
            if values[field_id - 1][0] == f"{name}Type":  # A union's type has the id before it, and is not listed.
                held[f"{name}Type"] = values[field_id - 1][1]
            held[name] = self._patched(held.get(name), value, patches[field_id]) if field_id in patches else value

    def _patched(self, old: Any, given: Any, patch: Table) -> Any:
        if type(given).__name__.endswith("T"):
            return self._changed(old, given, patch.changes[0])
        old, given = listed(old), listed(given)
        key = self._keys.get(type((given or old or [None])[0]))
        return self._patched_map(old, given, patch, key) if key else self._patched_list(old, given, patch)

    def _changed(self, old: Any, given: Table, change: Table) -> Table:
        if edit_of(change) == "Whole":
            return given
        # A table that has just come, or a union's new member, starts at its defaults.
        table = old if type(old) is type(given) else type(given)()
        self.set_fields(vars(table), given, change)
        return table

    def _patched_list(self, old: list[Any], given: list[Any], patch: Table) -> list[Any]:
        """Resizes a vector or a list, and fills in the patch's runs, which are pairs of first index and count."""
        elements = old[:patch.length] + [None] * (patch.length - len(old))
        runs = listed(patch.runs)
        indices = [first + i for first, count in zip(runs[::2], runs[1::2]) for i in range(count)]
        for n, index in enumerate(indices):
            elements[index] = self._changed(elements[index], given[n], patch.changes[n]) if patch.changes else given[n]
        return elements

    def _patched_map(self, old: list[Table], given: list[Table], patch: Table, key: str) -> list[Table]:
        entries = {getattr(entry, key): entry for entry in old}
        for entry, change in zip(given, listed(patch.changes)):
            held = entries.pop(getattr(entry, key), None)
            if edit_of(change) != "Erase":
                entries[getattr(entry, key)] = self._changed(held, entry, change)
        return [entries[each] for each in sorted(entries)]
