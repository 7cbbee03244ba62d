"""Writes Cubes' replicas as the lines of JSON that `replicate-client compare` reads.

main.py calls this once, when the connection has ended.
"""

import json
import struct
from pathlib import Path
from typing import Any, Iterable

from mirror import Replica
from tables import enum_name

# flatc's output does not say which numbers are references or enums.
REFERENCES = {"player", "controller"}
ENUMS = {"material": "cubes.Material", "species": "cubes.Species"}


def shortest(value: float) -> float:
    """Rounds as a dump does: to the fewest digits that give the same 32-bit float, and to an int if it is whole."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    found = next(each for each in candidates if struct.pack("f", each) == struct.pack("f", value))
    return int(found) if found.is_integer() else found


def to_json(name: str, value: Any) -> object:
    if name in REFERENCES:
        return str(value) if value else None
    if name in ENUMS:
        return enum_name(ENUMS[name], value)
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list):
        return [to_json(name, element) for element in value]
    if isinstance(value, float):
        return shortest(value)
    if isinstance(value, int):
        return value
    return {member: to_json(member, inner) for member, inner in vars(value).items()}


def write_dump(path: Path, replicas: Iterable[Replica]) -> None:
    with path.open("w") as file:
        for replica in replicas:
            fields = {name: to_json(name, value) for name, value in replica.fields.items()}
            print(json.dumps({"id": str(replica.id), "type": replica.type, "fields": fields}), file=file)
