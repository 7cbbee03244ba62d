"""A Comets server and its page in Chromium, with the ways in which a test looks at each."""

import base64
import datetime
import hashlib
import ipaddress
import json
import os
import shutil
import urllib.parse
from pathlib import Path

from chromium import InChromium
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from harness import SOURCE
from relay import FRONT, Relay
from web import ON_LOOPBACK, ask, http_port

BUILD = Path(os.environ["REPLICATE_NATIVE"])
PEM = serialization.Encoding.PEM

# The browser accepts any certificate for this key, as if an authority had signed it.
TRUSTED_KEY = ec.generate_private_key(ec.SECP256R1())
TRUSTED_HASH = hashlib.sha256(TRUSTED_KEY.public_key().public_bytes(
    serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)).digest()


def port_of(server, scheme):
    return int(server.wait_for(rf"listening on {scheme}://\S+:(\d+)\D").group(1))


class Comets(InChromium):
    flags = (f"ignore-certificate-errors-spki-list={base64.b64encode(TRUSTED_HASH).decode()}",)

    def setUp(self):
        super().setUp()
        site = self.folder / "site"
        shutil.copytree(SOURCE / "examples/web/page", site)
        shutil.copy(BUILD / "examples/web/comets.net.js", site)
        (site / "replicate").symlink_to(Path(os.environ["REPLICATE_JS"]) / "dist")
        self.origin = self.serve(site)
        # Without a graphics card, a small page draws far more quickly.
        self.resize(320, 400)

    def host(self, *options, secure=False, address="127.0.0.1", round_seconds=9999):
        """Starts a server, and returns the address at which a page finds it."""
        scheme = "wss" if secure else "ws"
        self.server = self.start_server(
            "--game", BUILD / "lib/comets_game.so", "--listen", f"{scheme}://{address}:0",
            "--listen", f"webtransport://{address}:0", *ON_LOOPBACK, *options, "--", round_seconds)
        self.tcp_port, self.udp_port = port_of(self.server, scheme), port_of(self.server, "webtransport")
        return f"{scheme.replace('ws', 'http')}://{address}:{self.tcp_port}"

    def add_relay(self, **options):
        """Puts a relay in front of the server, and returns the relay's address."""
        self.relay = Relay(self.tcp_port, self.udp_port, **options)
        self.addCleanup(self.relay.close)
        return f"http://{FRONT}:{self.tcp_port}"

    def certificate(self, key):
        """The options that give a server a certificate for this key, which has signed it."""
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
        now, month = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=30)
        names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - month, now + month)
        files = self.folder / "certificate.pem", self.folder / "key.pem"
        files[0].write_bytes(unsigned.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(PEM))
        files[1].touch(0o600)
        files[1].write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        return "--certificate", files[0], "--certificate-key", files[1]

    def open(self, server, **query):
        self.page.get(f"{self.origin}/?{urllib.parse.urlencode({'server': server, **query})}")

    def join(self, server, **query):
        self.open(server, **query)
        self.see("#scores .me", r"\S")

    def in_game(self, body):
        """Runs JavaScript that has the page's `client`, and the id of its comet in `me`."""
        return self.evaluate(
            f"const {{client}} = await import('./main.js'); const [me] = client.owned('Comet').keys(); {body}")

    def place(self, timeline):
        return self.in_game(f"return client.{timeline}('Comet', me).at")

    def key(self, code, down=True):
        self.page.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "keyDown" if down else "keyUp", "code": code})

    def press(self, code):
        self.key(code)
        self.key(code, down=False)

    def inspect(self, path, method="GET"):
        answer = ask(http_port(self.server), f"/api/{path}", {"X-Replicate": "1"}, method)
        self.assertEqual(answer.status, 200, answer.text)
        return json.loads(answer.text)

    def host_objects(self, name):
        """The fields of the host's objects of one type, by id."""
        type_id = next(each["id"] for each in self.inspect("schema")["types"] if each["name"] == f"comets.{name}")
        ids = []
        while len(ids) < (listed := self.inspect(f"objects?type={type_id}&skip={len(ids)}"))["total"]:
            ids += [each["id"] for each in listed["objects"]]
        return {each: self.inspect(f"object?id={each}")["fields"] for each in ids}

    def host_place(self):
        return self.inspect(f"object?id={self.in_game('return String(me)')}")["fields"]["at"]

    def fly_across(self):
        """Flies to the other half of the arena, and waits until the host has the comet there."""
        code, sign = ("ArrowLeft", -1) if self.host_place()["x"] > 0 else ("ArrowRight", 1)
        self.key(code)
        self.until("the comet on the other side", lambda: sign * self.host_place()["x"] > 3)
        self.key(code, down=False)
