"""Keys, plain text, what a capture shows, and the handshake against another implementation of Noise."""

import itertools
import re
import signal
import stat

from harness import EndToEnd, address_of
from relays import RecordingRelay, DecryptingRelay

FAILURE = 1
WRONG_USAGE = 2
NAME = "Ada the Unmistakable"
# ENet's command, with the flag for "unsequenced", on no channel, and with the code for "kicked".
DISCONNECT = (0x44, 0xFF, 0, 0, 0, 0, 0, 11)
HELLO = ("--hello", f'{{"name":"{NAME}"}}')


def reliable_payload(datagram):
    """Where the first reliable packet's ciphertext lies, if ENet's acknowledgements are followed by one."""
    at = 4 if datagram[0] & 0x80 else 2
    while at < len(datagram) and datagram[at] & 0x0F == 1:
        at += 8
    return at + 10 if at < len(datagram) and datagram[at] & 0x0F == 6 else None


class Encryption(EndToEnd):
    def keygen(self, name):
        process = self.start("replicate-server", "keygen", self.folder / name)
        self.assertEqual(process.wait(), 0, process)
        return self.folder / name, process.out.strip()

    def play_through(self, relay, address, *arguments):
        bot = self.start("replicate-client", "bots", address, *HELLO, *arguments)
        bot.wait_until("an accepted message", lambda: relay.pump() or re.search(r"[1-9]\d* accepted", bot.err))
        return bot

    def play_through_recorder(self, server):
        held, address = self.hold_socket()
        recorder = RecordingRelay(held, address_of(server))
        return recorder, self.play_through(recorder, address, "--json")

    def expect_to_play_on(self, server, recorder, bot):
        def accepted():
            return int(re.findall(r"(\d+) accepted", bot.err)[-1])

        server.wait_until("the return", lambda: recorder.pump() or "has returned" in server.err)
        before = accepted()
        bot.wait_until("more accepted messages", lambda: recorder.pump() or accepted() > before + 3)
        totals = bot.stop()
        self.assertEqual(totals["dropped"], 0)
        self.assertGreater(totals["resumed"], 0)

    def test_keygen_makes_a_private_file_and_never_replaces_it(self):
        path, public = self.keygen("server.key")
        self.assertRegex(public, r"\Ax25519-public:[0-9a-f]{64}\Z")
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        before = path.read_text()
        self.assert_fails(self.start("replicate-server", "keygen", path), FAILURE, "already exists")
        self.assertEqual(path.read_text(), before)

    def test_a_pin_admits_only_the_server_with_that_key(self):
        path, public = self.keygen("server.key")
        server = self.start_server("--key", path)
        self.assertIn(public, server.err)
        pin = self.folder / "pin.txt"
        pin.write_text(public + "\r\n", encoding="utf-16")
        self.start_client("watch", server, "--server-key", pin).wait_for("cubes.Thing")
        stranger = self.start_client("watch", server, "--server-key", self.keygen("other.key")[1])
        self.assert_fails(stranger, FAILURE, f"key is {public}, but")
        self.assertEqual(server.stop()["joined"], 1)

    def test_without_a_key_every_socket_shows_the_one_that_is_logged(self):
        server = self.start_server("--threads", 3)
        key = server.wait_for(r"this run's key is (\S+)").group(1)
        bots = self.start_client("bots", server, "--count", 12, "--server-key", key)
        bots.wait_for(r"\b12\b.* ready")
        self.assertEqual(bots.stop()["joined"], 12)
        self.assertNotIn(key, self.start_server().err)

    def test_a_key_that_others_can_read_draws_a_warning(self):
        path, _ = self.keygen("server.key")
        self.assertNotIn("chmod", self.start_server("--key", path).err)
        path.chmod(0o644)
        self.assertIn("chmod 600", self.start_server("--key", path).err)

    def test_a_secret_given_in_place_of_a_path_is_not_repeated(self):
        body = "MC4CAQAwBQYDK2VwBCIEIHh0/c2VjcmV0+c2VjcmV0/c2VjcmV0c2VjcmV0c2Vj"
        for secret in (body, "/" + body[25:], f"-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----"):
            for command in (("--listen", "127.0.0.1:0", f"--key={secret}"), ("token", f"--signing-key={secret}")):
                with self.subTest(command):
                    process = self.start("replicate-server", *command)
                    self.assert_fails(process, WRONG_USAGE, "not what is in it")
                    self.assertNotIn("c2Vj", process.err)

    def test_the_wrong_half_of_a_key_is_named(self):
        path, public = self.keygen("server.key")
        secret = path.read_text().split()[-1]
        (self.folder / "public").write_text(public)
        _, address = self.hold_socket()
        serve = ("replicate-server", "--listen", "127.0.0.1:0", "--key")
        watch = ("replicate-client", "watch", address, "--server-key")
        for command, status, cause in (
            ((*serve, self.folder / "public"), FAILURE, "this is a public key"),
            ((*serve, self.folder / "absent"), FAILURE, "absent: No such file"),
            ((*serve, secret), WRONG_USAGE, "not a key itself"),
            ((*serve, path, "--plain"), WRONG_USAGE, "cannot be used together"),
            ((*watch, path), FAILURE, "this is a secret key"),
            ((*watch, secret), WRONG_USAGE, "this is a secret key"),
        ):
            with self.subTest(cause):
                process = self.start(*command)
                self.assert_fails(process, status, cause)
                self.assertNotIn(secret[-20:], process.err)

    def test_plain_text_at_one_end_is_explained_at_both(self):
        server = self.start_server()
        self.assert_fails(self.start_client("watch", server, "--plain"), FAILURE, "the server encrypts")
        server.wait_for("refused .* it is set to plain text")
        server = self.start_server("--plain")
        self.assert_fails(self.start_client("watch", server), FAILURE, "the server is set to plain text")
        server.wait_for("refused .* it encrypts")

    def test_a_capture_shows_either_sides_words_only_in_plain_text(self):
        for arguments in ((), ("--plain",)):
            with self.subTest(arguments):
                held, address = self.hold_socket()
                server = self.start_server(*arguments)
                recorder = RecordingRelay(held, address_of(server))
                bot = self.play_through(recorder, address, "--json", *arguments)
                server.signal(signal.SIGTERM)
                bot.wait_until("its totals", lambda: recorder.pump() or bot.out)
                self.assertEqual(NAME.encode() in b"".join(recorder.datagrams), bool(arguments))
                self.assertEqual(b"the server is shutting down" in b"".join(recorder.datagrams), bool(arguments))
                self.assertLessEqual(max(map(len, recorder.datagrams)), 1280 - 28)

    def test_changed_and_replayed_datagrams_never_reach_the_game(self):
        server = self.start_server("--grace", 60)
        recorder, bot = self.play_through_recorder(server)
        turns = itertools.count()

        def change_or_replay(data, _to_client):
            at = reliable_payload(data)
            if at is not None:
                # One changed packet is enough, and the next would be the handshake of the resume.
                recorder.tamper = lambda data, _to_client: [data, data]
            elif len(data) > 60 and next(turns) % 5 == 0:
                at = len(data) - 1  # The last byte belongs to a sealed packet.
            return [data, data] if at is None else [data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]]

        recorder.tamper = change_or_replay
        server.wait_until("a broken link", lambda: recorder.pump() or " is away" in server.err)
        self.expect_to_play_on(server, recorder, bot)
        # Either side would have dropped the other for a packet that is malformed, or for a command that came twice.
        totals = server.stop()
        self.assertEqual((totals["joined"], totals["dropped"]), (1, 0))

    def test_a_client_resumes_after_a_forged_disconnect(self):
        server = self.start_server("--grace", 60)
        recorder, bot = self.play_through_recorder(server)
        for session in range(4):
            recorder.send_to_client(bytes([session << 4, 0, *DISCONNECT]))
        self.expect_to_play_on(server, recorder, bot)

    def test_a_client_resumes_only_with_the_server_that_it_joined(self):
        recorder, bot = self.play_through_recorder(self.start_server("--grace", 60))
        impostor = self.start_server("--grace", 60)
        recorder.server = address_of(impostor)
        impostor.wait_until("the client leave", lambda: recorder.pump() or "expects another key" in impostor.err)
        self.assertEqual(bot.wait(), FAILURE, bot)

    def test_dissononce_speaks_to_our_server_and_to_our_client(self):
        path, public = self.keygen("server.key")
        server = self.start_server("--key", path)
        relay = DecryptingRelay(address_of(server))
        server.wait_until("the handshake", lambda: relay.pump() or relay.back.open)
        self.assertEqual("x25519-public:" + relay.back.noise.rs.data.hex(), public)
        pin = "x25519-public:" + relay.front.identity.public.data.hex()
        self.play_through(relay, relay.address, "--server-key", pin)
        server.wait_until("every channel", lambda: relay.pump() or relay.front.channels_heard == {0, 1, 2})
        self.assertLessEqual({0, 1}, relay.back.channels_heard)

    def test_dissononce_speaks_to_both_ends_with_a_match_key(self):
        gatherer = self.start("lockstep", "--gather", 3, "--listen", "127.0.0.1:0", "--key", "sésame")
        relay = DecryptingRelay(address_of(gatherer), "sésame")
        gatherer.wait_until("the handshake", lambda: relay.pump() or relay.back.open)
        self.assertEqual(relay.back.noise.protocol_name, "Noise_NXpsk0_25519_ChaChaPoly_SHA256")
        self.start("lockstep", "--join", relay.address, "--key", "sésame")
        gatherer.wait_until("the joiner", lambda: relay.pump() or "2 of 3 players" in gatherer.err)
