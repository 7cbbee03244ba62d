"""A backend on PyJWT. `write FOLDER` makes keys and tokens; `check KEY_FILE TOKEN` prints the verified claims."""

import base64
import hmac
import json
import sys
import time
from pathlib import Path

import jwt
from cryptography.hazmat.primitives import serialization as form
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jwt.algorithms import OKPAlgorithm


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def write_files(folder):
    key, next_key, stranger = (Ed25519PrivateKey.generate() for _ in range(3))
    public = key.public_key().public_bytes(form.Encoding.PEM, form.PublicFormat.SubjectPublicKeyInfo)
    (folder / "public.pem").write_bytes(public)
    (folder / "both.keys").write_text(public.decode() + OKPAlgorithm.to_jwk(next_key.public_key()))
    secret = key.private_bytes(form.Encoding.PEM, form.PrivateFormat.PKCS8, form.NoEncryption())
    (folder / "secret.pem").write_bytes(secret)

    now = int(time.time())
    claims = {"sub": "ann", "aud": "eu-1", "exp": now + 600}
    # PyJWT will not take a public key as an HMAC secret, so this one is put together here.
    signed = base64url(b'{"alg":"HS256","typ":"JWT"}') + b"." + base64url(json.dumps(claims).encode())
    tokens = {
        "good": jwt.encode(claims, key, "EdDSA"),
        "rotated": jwt.encode({**claims, "aud": ["us-1", "eu-1"], "jti": "1"}, next_key, "EdDSA", {"kid": "2"}),
        "expired": jwt.encode({**claims, "exp": now - 600}, key, "EdDSA"),
        "elsewhere": jwt.encode({**claims, "aud": "us-1"}, key, "EdDSA"),
        "none": jwt.encode(claims, "", "none"),
        "hs256": (signed + b"." + base64url(hmac.digest(public, signed, "sha256"))).decode(),
        "stranger": jwt.encode(claims, stranger, "EdDSA"),
    }
    for name, token in tokens.items():
        (folder / name).write_text(token + "\n")


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write_files(Path(sys.argv[2]))
    else:
        print(json.dumps(jwt.decode(sys.argv[3], Path(sys.argv[2]).read_text(), ["EdDSA"], audience="eu-1")))
