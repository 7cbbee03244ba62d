"""What the client does in Cubes.

It loads the world, asks for one object again, takes a player, sends a command that is refused, and then walks in a
circle. All waiting is done by calling Client.step().
"""

import math
from typing import Callable, Optional, TypeVar

from client import Client
from mirror import Replica
from tables import enum_name, make

OBJECT_TYPES = [f"cubes.{name}" for name in ("GameInfo", "Modifications", "PlayerController", "Player", "Thing")]
TURN_PER_STEP = 0.05

T = TypeVar("T")


def wait_for(client: Client, check: Callable[[], Optional[T]]) -> T:
    while not (result := check()):
        client.step()
    return result


def command(client: Client, type: str, **fields: object) -> None:
    ticket = client.command(type, make(type, **fields))
    wait_for(client, lambda: ticket in client.outcomes and client.outcomes[ticket][0] != "Deferred")
    status, refusal = client.outcomes.pop(ticket)
    print(f"{type}: {status}" + (f", {enum_name('cubes.Refusal', refusal)}" if status == "Refused" else ""))


def resync(client: Client) -> None:
    """Drops GameInfo and waits for it to return. It never changes, so only the resync request can bring it back."""
    client.mirror.forget(wait_for(client, lambda: client.mirror.first("cubes.GameInfo")))
    info = wait_for(client, lambda: client.mirror.first("cubes.GameInfo"))
    print(f"resynced: the seed is {info.fields['seed']}")


def describe(client: Client, player: Replica) -> str:
    at = player.fields["at"]
    level = client.mirror.first("cubes.Modifications")
    return (f"{'paused' if client.paused else 'walking'} at {at.x:.2f} {at.y:.2f} {at.z:.2f}, "
            f"{len(client.mirror.slots)} objects, {len(level.fields['entries']) if level else 0} modifications")


def walk(client: Client, controller_id: int) -> None:
    steps = 0
    while True:
        client.step()
        controller = client.mirror.find(controller_id)
        player = client.mirror.find(controller.fields["player"]) if controller else None
        if player is None:
            continue
        yaw = math.remainder(steps * TURN_PER_STEP, math.tau)
        move = make("cubes.Move", walk=make("cubes.Stick", forward=1.0), look=True, yaw=yaw, jump=steps % 20 == 0)
        client.inputs.add_frame(player.id, "cubes.Move", move)
        if steps % 30 == 0:
            print(describe(client, player))
        steps += 1


def play(client: Client) -> None:
    """Plays until an exception ends it, such as Closed when the server closes."""
    wait_for(client, lambda: client.ready)
    print(f"ready with {len(client.mirror.slots)} objects")
    resync(client)
    command(client, "cubes.AddController")
    controller = wait_for(client, lambda: client.mirror.first("cubes.PlayerController"))
    command(client, "cubes.Respawn", controller=controller.id)  # The player is alive, so the host refuses.
    walk(client, controller.id)
