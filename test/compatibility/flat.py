"""Just enough of FlatBuffers to read a table's fields by id, without generated code."""

import struct
from dataclasses import dataclass
from typing import Any


@dataclass
class Table:
    data: bytes
    at: int

    def _read(self, code: str, at: int) -> Any:
        return struct.unpack_from(f"<{code}", self.data, at)[0]

    def _follow(self, at: int) -> int:
        return at + int(self._read("I", at))

    def place(self, id: int) -> int:
        """Where the field lies in the buffer, or 0 if it is absent."""
        offsets = self.at - self._read("i", self.at)
        offset = self._read("H", offsets + 4 + 2 * id) if 4 + 2 * id < self._read("H", offsets) else 0
        return offset and self.at + offset

    def number(self, id: int, code: str, default: int = 0) -> Any:
        """Reads a scalar field. `code` is a format character of the struct module."""
        return self._read(code, self.place(id)) if self.place(id) else default

    def length(self, id: int) -> int:
        return self.place(id) and self._read("I", self._follow(self.place(id)))

    def text(self, id: int) -> str:
        start = self._follow(self.place(id)) + 4
        return self.data[start:start + self.length(id)].decode()

    def table(self, id: int) -> "Table":
        return Table(self.data, self._follow(self.place(id)))

    def tables(self, id: int) -> list["Table"]:
        return [Table(self.data, self._follow(self.table(id).at + 4 + 4 * i)) for i in range(self.length(id))]


def root(data: bytes) -> Table:
    return Table(data, int.from_bytes(data[:4], "little"))
