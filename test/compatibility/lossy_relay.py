"""Loses datagrams between clients and a server on loopback.

The client tool's own --loss works above ENet, which then never has to send anything again. This works below it.
"""

import random
import select
import socket
import threading


def loopback_socket() -> socket.socket:
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    return made


class LossyRelay:
    """Clients dial `address`. Each reaches the server from a port of its own, so that the server tells them apart."""

    def __init__(self, server: str, loss: float) -> None:
        self.loss = loss
        self.lost = {"to server": 0, "to client": 0}
        self._server = ("127.0.0.1", int(server.rpartition(":")[2]))
        self._front = loopback_socket()
        self.address = f"127.0.0.1:{self._front.getsockname()[1]}"
        self._clients: dict[socket.socket, tuple[str, int]] = {}
        self._random = random.Random(1)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        for each in (self._front, *self._clients):
            each.close()

    def _socket_of(self, client: tuple[str, int]) -> socket.socket:
        back = next((back for back, known in self._clients.items() if known == client), None) or loopback_socket()
        self._clients[back] = client
        return back

    def _run(self) -> None:
        while not self._closing.is_set():
            for source in select.select([self._front, *self._clients], [], [], 0.05)[0]:
                data, sender = source.recvfrom(65536)
                if self._random.random() < self.loss:
                    self.lost["to server" if source is self._front else "to client"] += 1
                elif source is self._front:
                    self._socket_of(sender).sendto(data, self._server)
                else:
                    self._front.sendto(data, self._clients[source])
