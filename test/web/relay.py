"""A relay between the browser and a test's own server, which the test can cut.

It listens on 127.0.0.2 at the same ports that the server has on 127.0.0.1. So when the server names its WebTransport
port to the page, that leads through the relay too.
"""

import contextlib
import select
import socket
import threading

FRONT, BACK = "127.0.0.2", "127.0.0.1"


class Relay:
    def __init__(self, tcp_port, udp_port, pass_udp=True):
        self.dropped_datagrams = 0
        self._tcp = socket.create_server((FRONT, tcp_port))
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._udp.bind((FRONT, udp_port))
        self._pass_udp = pass_udp
        self._is_cut = False
        self._streams = {}  # Each end of a TCP connection, with its other end.
        self._flows = {}  # Each UDP client's address, with its socket to the server.
        self._dead = set()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def cut(self):
        """Nothing passes until `mend`, and neither side is told. The links of today stay dead for good."""
        with self._lock:
            self._is_cut = True
            self._dead.update(self._streams, self._flows.values())

    def mend(self):
        self._is_cut = False

    def close(self):
        self._closing.set()
        self._thread.join()
        for each in (self._tcp, self._udp, *self._streams, *self._flows.values()):
            each.close()

    def _run(self):
        while not self._closing.is_set():
            alive = {self._tcp, self._udp, *self._streams, *self._flows.values()} - self._dead
            for ready in select.select(alive, [], [], 0.02)[0]:
                with self._lock, contextlib.suppress(ConnectionError):
                    if ready not in self._dead:
                        self._serve(ready)

    def _serve(self, ready):
        if ready is self._tcp:
            self._accept()
        elif ready is self._udp:
            self._pass_datagram()
        elif ready in self._streams:
            self._pass_bytes(ready, self._streams[ready])
        else:
            client = next(address for address, flow in self._flows.items() if flow is ready)
            self._udp.sendto(ready.recv(65536), client)

    def _accept(self):
        front, _ = self._tcp.accept()
        if self._is_cut:
            front.close()
            return
        back = socket.create_connection((BACK, self._tcp.getsockname()[1]))
        for end in (front, back):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._streams.update({front: back, back: front})

    def _pass_bytes(self, source, target):
        with contextlib.suppress(ConnectionError):
            if data := source.recv(65536):
                target.sendall(data)
                return
        self._dead.update((source, target))
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def _pass_datagram(self):
        data, client = self._udp.recvfrom(65536)
        if self._is_cut or not self._pass_udp or self._flows.get(client) in self._dead:
            self.dropped_datagrams += 1
            return
        if client not in self._flows:
            self._flows[client] = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            self._flows[client].connect((BACK, self._udp.getsockname()[1]))
        self._flows[client].send(data)
