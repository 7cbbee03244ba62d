"""A fake of a GameServer: the record in Kubernetes that both the Agones sidecar and allocations write to."""

from datetime import datetime, timezone
from typing import Any, NamedTuple, Optional

Counter = dict[str, int]


class CounterUpdate(NamedTuple):
    """A count or a capacity replaces the counter's. A difference is added to whatever the count is by then."""

    new_count: Optional[int] = None
    new_capacity: Optional[int] = None
    difference: int = 0

    def then(self, later: "CounterUpdate") -> "CounterUpdate":
        capacity = self.new_capacity if later.new_capacity is None else later.new_capacity
        if later.new_count is not None:
            return later._replace(new_capacity=capacity)
        return CounterUpdate(self.new_count, capacity, self.difference + later.difference)

    def _unclamped(self, counter: Counter) -> tuple[int, int]:
        return ((counter["count"] if self.new_count is None else self.new_count) + self.difference,
                counter["capacity"] if self.new_capacity is None else self.new_capacity)

    def fits(self, counter: Counter) -> bool:
        count, capacity = self._unclamped(counter)
        return 0 <= count <= capacity

    def applied_to(self, counter: Counter) -> Counter:
        count, capacity = self._unclamped(counter)
        return {"count": max(0, min(count, capacity)), "capacity": capacity}


class GameServer:
    def __init__(self, counters: tuple[str, ...]) -> None:
        self.state = "Scheduled"
        self.annotations: dict[str, str] = {}
        self.counters = {name: {"count": 0, "capacity": 1000} for name in counters}
        self.counts: list[int] = []  # The count after each write, of any counter.

    def set_state(self, state: str) -> None:
        self.state = state
        if state == "Allocated":
            self.annotations["agones.dev/last-allocated"] = datetime.now(timezone.utc).isoformat()

    def update(self, name: str, update: CounterUpdate) -> None:
        self.counters[name] = update.applied_to(self.counters[name])
        self.counts.append(self.counters[name]["count"])

    def describe(self) -> dict[str, Any]:
        """The record as the sidecar returns it."""
        counters = {name: {key: str(value) for key, value in each.items()} for name, each in self.counters.items()}
        return {"object_meta": {"name": "replicate-1", "annotations": dict(self.annotations), "labels": {}},
                "status": {"state": self.state, "counters": counters}}
