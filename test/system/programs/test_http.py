"""The server's HTTP port: the protocol and its limits, the routes, and the guard."""

import os
import re
import resource
import select
import signal
import socket
import time
import unittest

from harness import PATIENCE, EndToEnd, is_sanitized
from web import ON_LOOPBACK, TEST_PROGRAMS, ask, http_port, read_metrics, receive, send

FAILURE = 1
WRONG_USAGE = 2
TOKEN = "c2l4dGVlbiBieXRlcw+/=="
CHANGE = {"X-Replicate": "1"}
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"


def read_all(peer):
    return b"".join(iter(lambda: peer.recv(1 << 16), b""))


class Http(EndToEnd):
    def serve(self, *arguments):
        self.server = self.start_server(*ON_LOOPBACK, *arguments)
        self.port = http_port(self.server)
        self.server.wait_until("a tick", lambda: ask(self.port, "/healthz").status == 200)

    def serve_stand(self):
        self.stuck = self.folder / "stuck"
        self.server = self.start(TEST_PROGRAMS / "http_test_server", self.stuck)
        self.port = http_port(self.server)

    def connect(self, request=b""):
        peer = socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE)
        self.addCleanup(peer.close)
        peer.sendall(request)
        return peer

    def assert_answer(self, status, pattern, *request):
        answer = ask(self.port, *request)
        self.assertEqual(answer.status, status, (request, answer.text))
        self.assertRegex(answer.text, pattern)
        return answer

    def assert_refuses_to_start(self, status, pattern, *arguments):
        server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--seconds", 0, *arguments)
        self.assert_fails(server, status, pattern)
        return server


class Protocol(Http):
    def test_it_is_off_unless_asked_for_and_announced_first(self):
        self.assertNotIn("http://", self.start_server().err)
        self.serve()
        self.assertRegex(self.server.err, r"(?s)inspector and metrics at .*listening on")

    def test_a_busy_port_or_a_bad_address_is_named_before_the_game_starts(self):
        self.serve()
        self.assert_refuses_to_start(FAILURE, f"cannot serve HTTP on 127.0.0.1:{self.port}: .*in use",
                                     "--http", f"127.0.0.1:{self.port}",
                                     "--game", TEST_PROGRAMS / "lifecycle_game.so",
                                     "--", "a word that the game would log")
        for address in ("8080", ":8080", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "::1:0"):
            with self.subTest(address):
                self.assert_refuses_to_start(WRONG_USAGE, "--http needs an IP address and a port", "--http", address)

    def test_one_connection_carries_several_requests_and_head_has_no_body(self):
        self.serve()
        requests = HEALTH.replace(b"GET", b"HEAD") + b"\r\n" + HEALTH + b"\r\n" + HEALTH + b"Connection: close\r\n\r\n"
        before, *answers = read_all(self.connect(requests)).split(b"HTTP/1.1 200 OK\r\n")
        self.assertEqual(before, b"")
        self.assertEqual([answer.split(b"\r\n\r\n")[1] for answer in answers], [b"", b"ticking\n", b"ticking\n"])
        self.assertIn(b"Content-Length: 8\r\n", answers[0])
        self.assertRegex(read_all(self.connect(b"GET /healthz HTTP/1.0\r\n\r\n")), b"^HTTP/1.0 200")

    def test_bad_and_large_requests_are_answered_and_closed(self):
        self.serve()
        chunked = HEALTH + b"Transfer-Encoding: chunked\r\n\r\n"
        for status, request in (
            (400, b"\x16\x03\x01 not HTTP\r\n\r\n"),
            (400, b"GET /healthz?a=%4 HTTP/1.1\r\n\r\n"),
            (400, HEALTH + b"Content-Length: -1\r\n\r\n"),
            (413, HEALTH + b"Content-Length: 1000000000\r\n\r\n"),
            (413, chunked + b"100\r\n%s\r\n" % bytes(256) * 20),
            (431, chunked + b"1;" + b"x" * 40000),
            (431, HEALTH + b"Cookie: " + b"x" * 40000),
            (431, HEALTH + b"A: b\r\n" * 10000 + b"\r\n"),
        ):
            with self.subTest(request[:80]):
                self.assertRegex(read_all(self.connect(request)), b"^HTTP/1.1 %d " % status)
        self.assert_answer(200, "ticking", "/healthz", {"Cookie": "x" * 15000})

    def test_a_request_that_trickles_is_cut_off(self):
        self.serve()
        peer = self.connect(HEALTH)
        try:
            for _ in range(int(PATIENCE * 2)):
                peer.sendall(b"A: b\r\n")
                time.sleep(0.5)
        except ConnectionError:
            return
        self.fail("the connection is still open")

    def test_idle_connections_make_way_for_a_probe(self):
        self.serve()
        idle = [self.connect(HEALTH) for _ in range(100)]
        self.assert_answer(200, "ticking", "/healthz")
        closed, _, _ = select.select(idle, [], [], 0)
        self.assertLessEqual(set(idle[:37]), set(closed))

    def test_a_reader_that_stalls_holds_up_neither_ticks_nor_others_nor_the_end(self):
        self.serve_stand()
        stalled = self.connect(b"GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n" * 100)
        self.assertEqual(stalled.recv(12), b"HTTP/1.1 200")
        self.assert_answer(200, "tick then http", "/api/threads")
        self.server.signal(signal.SIGTERM)
        self.assertEqual(self.server.wait(), 0, self.server)

    @unittest.skipUnless(hasattr(resource, "prlimit"), "needs Linux")
    def test_it_recovers_from_running_out_of_files(self):
        if is_sanitized():
            self.skipTest("UBSan opens a pipe to check a virtual call, and blames the call if it cannot")
        self.serve()
        limits = resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE,
                         (len(os.listdir(f"/proc/{self.server.pid}/fd")) + 4, limits[1]))
        peers = [self.connect() for _ in range(20)]
        self.server.wait_for("cannot accept an HTTP connection")
        for peer in peers:
            peer.close()
        self.assertEqual(read_metrics(self.port)["ticking"], 1)
        self.assertEqual(len(re.findall("cannot accept", self.server.err)), 1)


class Routes(Http):
    def setUp(self):
        super().setUp()
        self.serve_stand()

    def test_unknown_paths_and_methods_are_told_apart(self):
        self.assert_answer(404, "no such path", "/echo/")
        self.assertEqual(self.assert_answer(405, "takes", "/echo", {}, "POST").headers["Allow"], "GET, HEAD")
        self.assertEqual(self.assert_answer(405, "takes", "/api/count").headers["Allow"], "POST")

    def test_the_query_is_decoded(self):
        self.assert_answer(200, "^a b&é=$", "/echo?flag&&te%78t=a+b%26%C3%a9=")

    def test_exceptions_become_errors(self):
        for path in ("/echo?handler", "/api/threads?handler", "/api/threads?formatter"):
            self.assert_answer(400, "^a bad argument$", path + "=argument")
            self.assert_answer(500, "^a fault$", path + "=other")
        self.assert_answer(200, "^tick then http$", "/api/threads")

    def test_what_a_stuck_server_refused_never_runs(self):
        self.stuck.touch()
        waiting = [send(self.port, "/api/count", CHANGE, "POST") for _ in range(40)]
        answers = [receive(connection) for connection in waiting]
        self.assertEqual({(answer.status, answer.text) for answer in answers},
                         {(503, "the server is not ticking"), (503, "too many requests are waiting for a tick")})
        self.stuck.unlink()
        self.assert_answer(200, "^1$", "/api/count", CHANGE, "POST")

    def test_slow_requests_are_spread_over_ticks(self):
        waiting = [send(self.port, "/api/slow") for _ in range(10)]
        self.assertEqual(len({int(receive(connection).text) for connection in waiting}), 10)


class Guard(Http):
    def token_file(self, content):
        path = self.folder / "http.token"
        path.write_bytes(content)
        return path

    def test_off_loopback_it_does_not_start_without_a_token(self):
        for address in ("0.0.0.0:0", "[::]:0"):
            self.assert_refuses_to_start(WRONG_USAGE, "open to other machines, so it needs --http-token",
                                         "--http", address)

    def test_a_token_guards_the_api_alone(self):
        self.serve("--http-token", self.token_file(TOKEN.encode()))
        self.assertEqual(self.assert_answer(401, "--http-token", "/api/none").headers["WWW-Authenticate"], "Bearer")
        for wrong in ("Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", f"Bearer {TOKEN.lower()}", TOKEN,
                      f"Basic {TOKEN}"):
            self.assert_answer(401, "Bearer", "/api/none", {"Authorization": wrong})
        for right in (f"Bearer {TOKEN}", f"bearer   {TOKEN} "):
            self.assert_answer(404, "no such path", "/api/none", {"Authorization": right})
        self.assert_answer(200, "replicate_", "/metrics")
        self.assertNotEqual(ask(self.port, "/").status, 401)
        self.assertNotIn(TOKEN, self.server.err)

    def test_a_token_file_is_read_however_it_was_saved(self):
        for content in (f"{TOKEN}\r\n".encode("utf-8-sig"), f"{TOKEN}\r\n".encode("utf-16"), TOKEN.encode("utf-16-be"),
                        f'# staging\n  "{TOKEN}" \n\n'.encode(), f"{TOKEN[:9]}\n{TOKEN[9:]}\n".encode()):
            with self.subTest(content):
                self.serve("--http-token", self.token_file(content))
                self.assert_answer(404, "no such path", "/api/none", {"Authorization": f"Bearer {TOKEN}"})
                self.server.stop()

    def test_an_unusable_token_is_refused_and_not_repeated(self):
        for content, cause in ((b"", "has 0 characters"), (b'"fifteen-letters"\r\n', "has 15 characters"),
                               ("contraseña-muy-larga".encode(), "printable ASCII")):
            server = self.assert_refuses_to_start(WRONG_USAGE, cause, *ON_LOOPBACK,
                                                  "--http-token", self.token_file(content))
            self.assertNotRegex(server.err, "fifteen|larga")
        self.assert_refuses_to_start(FAILURE, "cannot read --http-token", *ON_LOOPBACK,
                                     "--http-token", self.folder / "missing.txt")

    def test_only_known_hosts_reach_the_page_and_the_api(self):
        self.serve("--http-host", "Game.example", "--http-host", "other.example:8080")
        for host in ("localhost", "LOCALHOST:9", "192.0.2.1", "[::1]", "[::1]:9", "game.example.:9", "other.example"):
            self.assert_answer(404, "no such path", "/api/none", {"Host": host})
        for host in ("rebound.example", "127.0.0.1.example", "localhost.example", "a.game.example", "dead.beef", ""):
            self.assert_answer(403, "--http-host", "/api/none", {"Host": host})
            self.assert_answer(403, "--http-host", "/", {"Host": host})
            self.assert_answer(200, "ticking", "/healthz", {"Host": host})
            self.assert_answer(200, "replicate_", "/metrics", {"Host": host})
        self.assert_refuses_to_start(WRONG_USAGE, "--http-host needs one name", *ON_LOOPBACK,
                                     "--http-host", "*.example")

    def test_another_page_cannot_drive_it(self):
        self.serve_stand()
        own = f"http://127.0.0.1:{self.port}"
        for origin in ("http://other.example", "null", "http://127.0.0.1", own + "0", ""):
            self.assert_answer(403, "Origin", "/api/count", {**CHANGE, "Origin": origin}, "POST")
        self.assert_answer(403, "other sites", "/api/threads", {"Sec-Fetch-Site": "cross-site"})
        self.assert_answer(403, "X-Replicate", "/api/count", {"Origin": own}, "POST")
        self.assert_answer(200, "^1$", "/api/count", {**CHANGE, "Origin": own, "Sec-Fetch-Site": "same-origin"}, "POST")
        self.assert_answer(200, "a link", "/echo?text=a+link", {"Sec-Fetch-Site": "cross-site"})

    def test_every_answer_tells_the_browser_to_be_strict(self):
        self.serve()
        for request in (("/healthz",), ("/none",), ("/", {"Host": "rebound.example"})):
            headers = ask(self.port, *request).headers
            self.assertRegex(headers["Content-Security-Policy"], "^default-src 'self';.* frame-ancestors 'none'")
            self.assertNotIn("unsafe", headers["Content-Security-Policy"])
            self.assertEqual((headers["X-Content-Type-Options"], headers["Cache-Control"]), ("nosniff", "no-store"))
