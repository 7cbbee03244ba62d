"""Connect tokens between the programs and a backend that uses another implementation."""

import json
import subprocess
from pathlib import Path

from harness import EndToEnd

# Debian's packages are for its own interpreter, which may not be the one that runs the tests.
BACKEND = ["/usr/bin/python3", "-B", str(Path(__file__).with_name("backend.py"))]
FAILURE = 1
WRONG_USAGE = 2


class Tokens(EndToEnd):
    def setUp(self):
        super().setUp()
        subprocess.run([*BACKEND, "write", self.folder], check=True)

    def guarded_server(self, key="public.pem"):
        return self.start_server("--token-key", self.folder / key, "--token-audience", "eu-1")

    def watch(self, server, token):
        return self.start_client("watch", server, "--token-file", self.folder / token)

    def assert_joins(self, client):
        client.wait_for("connected as connection")
        client.stop()

    def token_command(self, *arguments):
        process = self.start("replicate-server", "token", *arguments)
        self.assertEqual(process.wait(), 0, process)
        return process.out

    def test_a_good_token_joins_once(self):
        server = self.guarded_server()
        self.assert_joins(self.start_client("watch", server, "--token", (self.folder / "good").read_text()))
        self.assert_fails(self.watch(server, "good"), FAILURE, "used already")

    def test_bad_tokens_are_refused_with_the_cause(self):
        server = self.guarded_server()
        causes = {"expired": "expired", "elsewhere": "another audience", "none": "EdDSA", "hs256": "EdDSA",
                  "stranger": "signature is wrong"}
        for token, cause in causes.items():
            with self.subTest(token):
                self.assert_fails(self.watch(server, token), FAILURE, cause)
        self.assert_fails(self.start_client("watch", server), FAILURE, "needs a connect token")
        self.assert_joins(self.watch(server, "good"))
        self.assertNotIn("eyJ", server.err)

    def test_two_keys_and_files_saved_on_windows(self):
        for name, prefix in (("both.keys", ""), ("good", "Bearer ")):
            path = self.folder / name
            path.write_bytes((prefix + path.read_text()).replace("\n", "\r\n").encode("utf-16"))
        server = self.guarded_server("both.keys")
        self.assert_joins(self.watch(server, "good"))
        self.assert_joins(self.watch(server, "rotated"))

    def test_bots_take_a_minted_token_each(self):
        tokens = self.folder / "tokens"
        tokens.write_text(
            self.token_command("--signing-key", self.folder / "secret.pem", "--audience", "eu-1", "--count", 3))
        server = self.guarded_server()
        self.assert_fails(self.start_client("bots", server, "--count", 4, "--token-file", tokens), WRONG_USAGE, "has 3")
        bots = self.start_client("bots", server, "--count", 3, "--token-file", tokens)
        bots.wait_for("3/3 connected")
        bots.stop()

    def test_the_backend_accepts_our_keys_and_tokens(self):
        key = self.folder / "dev"
        self.token_command("--make-keys", key)
        token = self.token_command("--signing-key", key, "--user", "Zoë", "--audience", "eu-1", "--claims", '{"a":3}')
        claims = json.loads(subprocess.check_output([*BACKEND, "check", f"{key}.pub", token.strip()]))
        self.assertEqual((claims["sub"], claims["a"]), ("Zoë", 3))

    def test_a_signing_key_is_private_and_never_replaced(self):
        key = self.folder / "dev"
        self.token_command("--make-keys", key)
        self.assertEqual(key.stat().st_mode & 0o777, 0o600)
        before = key.read_text()
        self.assert_fails(self.start("replicate-server", "token", "--make-keys", key), FAILURE, "already exists")
        self.assertEqual(key.read_text(), before)
        key.unlink()
        self.assert_fails(self.start("replicate-server", "token", "--make-keys", key), FAILURE, "pub already exists")
        self.assertFalse(key.exists())

    def test_a_server_does_not_start_without_the_public_key(self):
        secret = self.folder / "secret.pem"
        for option, status, cause in ((f"--token-key={secret}", FAILURE, "is a secret key"),
                                      (f"--token-key={self.folder / 'absent'}", FAILURE, "No such file"),
                                      (f"--token-key={secret.read_text()}", WRONG_USAGE, "path of a file"),
                                      ("--token-audience=eu-1", WRONG_USAGE, "needs --token-key")):
            with self.subTest(cause):
                server = self.start("replicate-server", "--listen", "127.0.0.1:0", option)
                self.assert_fails(server, status, cause)
                self.assertNotIn(secret.read_text().splitlines()[1], server.err)
