"""The server and the client tool on the addresses of replicate::web, with certificate files as people have them."""

import datetime
import http.client
import ipaddress
import json
import re

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat

from harness import EndToEnd

READY = r"\bready\b"


class Certificate:
    def __init__(self, name, issuer=None, key=None, days=(-1, 90)):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        start, end = (datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(day) for day in days)
        builder = x509.CertificateBuilder(
            (issuer or self).name, self.name, self.key.public_key(), x509.random_serial_number()
        ).not_valid_before(start).not_valid_after(end)
        builder = builder.add_extension(x509.BasicConstraints(name != "localhost", None), True)
        names = [x509.DNSName(name), x509.IPAddress(ipaddress.ip_address("::1"))]
        builder = builder.add_extension(x509.SubjectAlternativeName(names), False)
        signed = builder.sign((issuer or self).key, hashes.SHA256())
        self.pem, self.der = signed.public_bytes(Encoding.PEM), signed.public_bytes(Encoding.DER)
        self.hash = signed.fingerprint(hashes.SHA256()).hex()

    def key_pem(self, form=PrivateFormat.PKCS8, password=None):
        encryption = serialization.BestAvailableEncryption(password) if password else serialization.NoEncryption()
        return self.key.private_bytes(Encoding.PEM, form, encryption)


class WebPrograms(EndToEnd):
    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    def serve(self, urls, *arguments, variables=None):
        """Returns the server, and the addresses that it has bound."""
        listen = [word for url in urls for word in ("--listen", url)]
        server = self.start("replicate-server", "--json", *listen, *arguments, variables=variables)
        server.wait_for("only this machine can join")
        return server, re.findall(r"listening on (\S+)", server.err)

    def watch(self, address, *arguments):
        return self.start("replicate-client", "watch", address, "--json", *arguments)


class Listening(WebPrograms):
    def test_the_bots_of_every_transport_end_with_the_state_of_one_world(self):
        urls = ["127.0.0.1:0", "webtransport://[::1]:0", "wss://[::1]:0", "ws://127.0.0.1:0"]
        server, addresses = self.serve(urls, "--pause-at", 45, "--dump", self.folder / "host")
        trust = ("--certificate-hash", server.wait_for(r"certificate with the hash (\w{64})").group(1))
        groups = [self.start("replicate-client", "bots", address, "--count", 2, "--json", *trust,
                             "--dump", self.folder / str(index)) for index, address in enumerate(addresses)]
        for bots in groups:
            bots.wait_for("2 ready")
        server.wait_for(r"paused from tick(.|\n)*tick \d+: 8 clients")
        self.assertEqual(server.stop()["joined"], 8)
        for index, bots in enumerate(groups):
            self.assertEqual(bots.finish()["dropped"], 0)
            compare = self.start("replicate-client", "compare", self.folder / "host", self.folder / str(index))
            self.assertEqual(compare.wait(), 0, compare)

    def test_a_page_learns_of_webtransport_unless_its_origin_is_blocked(self):
        config = self.save("server.ini", b"listen = ws://127.0.0.1:0\nlisten = webtransport://127.0.0.1:0\n")
        server, addresses = self.serve([], "--config", config, variables={"REPLICATE_ORIGIN": "https://game.example"})
        self.assertIn("use --listen ws://[::]:", server.err)

        def ask(origin):
            connection = http.client.HTTPConnection(addresses[0].removeprefix("ws://"))
            self.addCleanup(connection.close)
            connection.request("GET", "/.well-known/replicate", headers={"Origin": origin})
            answer = connection.getresponse()
            return answer.status, answer.read().decode()

        offer = json.loads(ask("https://game.example")[1])["webtransport"]
        self.watch(f"webtransport://127.0.0.1:{offer['port']}", "--certificate-hash",
                   offer["certificateHashes"][0]).wait_for(READY)
        status, reason = ask("https://other.example")
        self.assertEqual(status, 403)
        self.assertIn("origin https://other.example", reason)

    def test_a_certificate_that_no_listener_shows_is_warned_of(self):
        server, _ = self.serve(["ws://127.0.0.1:0"], "--certificate", self.folder / "own.pem")
        self.assertIn("--certificate is not used", server.err)

    def test_wrong_options_are_explained(self):
        for arguments, reason in (
                (("--listen", "[::1]:0"), "webtransport://"),
                (("--listen", "tcp://127.0.0.1:0"), "expected webtransport://"),
                (("--listen", "ws://127.0.0.1:0", "--origin", "game.example"), "not an origin"),
                (("--listen", "wss://127.0.0.1:0", "--certificate-key", "key.pem"), "needs --certificate")):
            self.assert_fails(self.start("replicate-server", *arguments), 2, reason)
        watcher = self.watch(f"webtransport://{self.hold_socket()[1]}", "--certificate-hash", "12")
        self.assert_fails(watcher, 2, "64 hexadecimal")


class CertificateFiles(WebPrograms):
    def test_files_are_read_however_they_were_saved(self):
        root = Certificate("root")
        middle = Certificate("middle", root)
        own = Certificate("localhost", middle)
        old = Certificate("localhost", middle, rsa.generate_private_key(65537, 2048))
        chain, key = own.pem + middle.pem, own.key_pem()
        authority = self.save("root.pem", b"\xef\xbb\xbf" + root.pem.replace(b"\n", b"\r\n"))
        parameters = b"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
        for name, contents in {
            "as certbot writes them": (chain, key),
            "RSA in the older form": (old.pem + middle.pem, old.key_pem(PrivateFormat.TraditionalOpenSSL)),
            "as openssl ecparam writes a key": (chain, parameters + own.key_pem(PrivateFormat.TraditionalOpenSSL)),
            "from Notepad": [b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").strip() for text in (chain, key)],
            "from PowerShell": [text.decode().replace("\n", "\r\n").encode("utf-16") for text in (chain, key)],
            "in one file, with comments": ("Bag Attributes\n    name: é\n".encode() + key + b"\nsubject=x\n" + chain,),
            "backward, and joined with no line end": (root.pem.strip() + middle.pem + b"\xef\xbb\xbf" + own.pem, key),
        }.items():
            with self.subTest(name):
                files = [self.save(f"clé privée/{index}.pem", text) for index, text in enumerate(contents)]
                options = [word for pair in zip(("--certificate", "--certificate-key"), files) for word in pair]
                server, addresses = self.serve(["wss://[::1]:0", "webtransport://[::1]:0"], *options)
                for address in addresses:
                    watcher = self.watch(address, "--certificate-authority", authority)
                    watcher.wait_for(READY)
                    watcher.kill()
                server.kill()

    def test_a_file_that_will_not_do_stops_the_start_with_the_reason(self):
        own = Certificate("localhost")
        expired, early = Certificate("localhost", days=(-9, -2)), Certificate("localhost", days=(2, 9))
        for chain, key, reason in (
                (own.pem, own.key_pem(password=b"secret"), "key.pem has a key that is encrypted"),
                (own.pem, own.key_pem(PrivateFormat.TraditionalOpenSSL, b"secret"), "is encrypted"),
                (own.pem, expired.key_pem(), "does not match the certificate in .*chain.pem"),
                (own.pem, own.key_pem()[:99], "key.pem has a key that is damaged"),
                (own.pem, own.pem, "key.pem has no private key"),
                (own.key_pem(), own.pem, "chain.pem has no certificate"),
                (own.der, own.key_pem(), "no certificate in PEM"),
                (b"", b"", "no certificate in PEM"),
                (expired.pem, expired.key_pem(), "expired on 2"),
                (early.pem, early.key_pem(), "not valid until 2")):
            server = self.start("replicate-server", "--listen", "wss://127.0.0.1:0", "--certificate",
                                self.save("chain.pem", chain), "--certificate-key", self.save("key.pem", key))
            self.assert_fails(server, 2, reason)
        for path, reason in ((self.folder / "none", "No such file"), (self.folder, "Is a directory")):
            self.assert_fails(self.start("replicate-server", "--listen", "wss://[::1]:0", "--certificate", path), 1,
                              reason)

    def test_a_client_checks_the_authority_and_the_name(self):
        root = Certificate("root")
        own = Certificate("localhost", root)
        trusted, other = self.save("root.pem", root.pem), self.save("other.pem", Certificate("other").pem)
        urls = ["wss://127.0.0.1:0", "webtransport://127.0.0.1:0"]
        _, addresses = self.serve(urls, "--certificate", self.save("own.pem", own.pem + own.key_pem()))
        for address in addresses:
            by_name = address.replace("127.0.0.1", "localhost")
            self.watch(by_name, "--certificate-authority", trusted).wait_for(READY)
            self.assert_fails(self.watch(address, "--certificate-authority", trusted), 1, "is not for 127.0.0.1")
            self.assert_fails(self.watch(by_name, "--certificate-authority", other), 1, "trusted authority")

    def test_a_renewal_that_swaps_a_link_reaches_new_clients_and_keeps_the_old(self):
        first, second = Certificate("localhost"), Certificate("localhost")
        for name, certificate in (("first", first), ("second", second)):
            self.save(f"{name}/tls.crt", certificate.pem)
            self.save(f"{name}/tls.key", certificate.key_pem())
            (self.folder / f"{name} link").symlink_to(name)
        live = (self.folder / "first link").rename(self.folder / "live")
        server, addresses = self.serve(["wss://127.0.0.1:0", "webtransport://127.0.0.1:0"],
                                       "--certificate", live / "tls.crt", "--certificate-key", live / "tls.key")
        earlier = [self.watch(address, "--certificate-hash", first.hash) for address in addresses]
        for watcher in earlier:
            watcher.wait_for(READY)
        (self.folder / "second link").rename(live)
        server.wait_for(second.hash)
        as_openssl_prints_it = ":".join(re.findall("..", second.hash.upper()))
        for address in addresses:
            self.watch(address, "--certificate-hash", as_openssl_prints_it).wait_for(READY)
            self.assert_fails(self.watch(address, "--certificate-hash", first.hash), 1, second.hash)
        server.stop()
        for watcher in earlier:
            self.assertEqual(watcher.finish()["dropped"], 0)
