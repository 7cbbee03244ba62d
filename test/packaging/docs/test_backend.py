"""Runs the Python of docs/tokens.md between a login service, whose keys are in a file, and a real server."""

import base64
import hmac
import json
import time

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from harness import EndToEnd
from manual import pages

KEYS_ADDRESS = "https://login.example.com/.well-known/jwks.json"
SERVICE_KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def login(key=SERVICE_KEY, algorithm="RS256", kid="1", **changes):
    """A claim that is changed to None is left out."""
    claims = {"iss": "https://login.example.com/", "aud": "my-game", "sub": "ann", "exp": int(time.time()) + 3600}
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    return jwt.encode(claims, key, algorithm, {"kid": kid})


def login_with_the_public_key_as_an_hmac_secret():
    """Builds by hand a token that PyJWT refuses to make: one whose HMAC secret is the public key."""
    secret = SERVICE_KEY.public_key().public_bytes(serialization.Encoding.PEM,
                                                   serialization.PublicFormat.SubjectPublicKeyInfo)
    signed = base64url(b'{"alg":"HS256","kid":"1"}') + b"." + login().split(".")[1].encode()
    return (signed + b"." + base64url(hmac.digest(secret, signed, "sha256"))).decode()


class Backend(EndToEnd):
    def setUp(self):
        super().setUp()
        keys = self.folder / "jwks.json"
        key = json.loads(RSAAlgorithm.to_jwk(SERVICE_KEY.public_key())) | {"kid": "1", "use": "sig"}
        keys.write_text(json.dumps({"keys": [key]}))
        code = "".join(block.text for block in pages()["tokens"].code("python"))
        self.assertIn(KEYS_ADDRESS, code)
        self.backend = {}
        exec(code.replace(KEYS_ADDRESS, keys.as_uri()), self.backend)
        self.assertEqual(self.start("replicate-server", "token", "--make-keys", self.folder / "dev.key").wait(), 0)

    def exchange(self, token):
        return self.backend["exchange"](token, "eu-1", (self.folder / "dev.key").read_text())

    def test_a_login_joins_only_once_it_has_been_exchanged(self):
        public = self.folder / "dev.key.pub"
        server = self.start_server("--token-key", public, "--token-audience", "eu-1")
        self.assert_fails(self.start_client("watch", server, "--token", login()), 1, "Ed25519")
        token = self.exchange(login())
        client = self.start_client("watch", server, "--token", token)
        client.wait_for("connected as connection")
        client.stop()
        self.assertEqual(jwt.decode(token, public.read_text(), ["EdDSA"], audience="eu-1")["sub"], "ann")

    def test_a_bad_login_gets_no_token(self):
        cases = [
            (login(key=OTHER_KEY), jwt.InvalidSignatureError),
            (login(key=OTHER_KEY, kid="2"), jwt.PyJWKClientError),
            (login(key=None, algorithm="none"), jwt.InvalidAlgorithmError),
            (login_with_the_public_key_as_an_hmac_secret(), jwt.InvalidAlgorithmError),
            (login(iss="https://other.example.com/"), jwt.InvalidIssuerError),
            (login(aud="another-game"), jwt.InvalidAudienceError),
            (login(exp=int(time.time()) - 600), jwt.ExpiredSignatureError),
            (login(nbf=int(time.time()) + 3000), jwt.ImmatureSignatureError),
            *((login(**{claim: None}), jwt.MissingRequiredClaimError) for claim in ("iss", "aud", "sub", "exp")),
            ("not a token", jwt.DecodeError)]
        for number, (token, error) in enumerate(cases):
            with self.subTest(number), self.assertRaises(error):
                self.exchange(token)
