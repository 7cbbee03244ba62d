"""The generator, keys, options and the client tool on Windows, beside the same programs on Linux."""

import base64
import json
import shutil
import stat

from harness import SOURCE, wait_for_accepted
from wine import UnderWine, windows_word


class Generator(UnderWine):
    def test_it_writes_the_same_bytes_as_on_linux(self):
        for name in ("examples/cubes/cubes.fbs", "test/unit/values/values.fbs"):
            schema = self.files / (SOURCE / name).name
            shutil.copytree((SOURCE / name).parent, self.files, dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns("*.cpp", "*.h"))
            header = schema.stem + ".net.h"
            self.on_linux("replicate-gen", schema, "-o", self.files / "linux")
            self.on_windows("replicate-gen", schema, "-o", self.files / "windows")
            self.assertEqual((self.files / "windows" / header).read_bytes(),
                             (self.files / "linux" / header).read_bytes())


class Keys(UnderWine):
    def assert_readers(self, path, others):
        """Wine keeps a file's access control list in its mode."""
        self.assertEqual(path.stat().st_mode & (stat.S_IRUSR | stat.S_IROTH), stat.S_IRUSR | others)

    def test_a_key_is_private_is_never_replaced_and_serves_on_linux_too(self):
        key = self.files / "clé.key"
        public = self.on_windows("replicate-server", "keygen", key).out_bytes.decode()
        self.assertRegex(public, r"\Ax25519-public:[0-9a-f]{64}\n\Z")
        self.assert_readers(key, 0)
        before = key.read_bytes()
        self.assert_fails(self.launch("replicate-server", "keygen", key), 1, "游戏.clé.key already exists")
        self.assertEqual(key.read_bytes(), before)

        server = self.on_windows("replicate-server", "--key", key, "--seconds", 0)
        self.assertIn(f"the key is {public}", server.err)
        self.assertNotIn("every user", server.err)
        server = self.on_linux("replicate-server", "--listen", "127.0.0.1:0", "--key", key, "--seconds", 0)
        self.assertIn(f"the key is {public}", server.err)

    def test_a_key_that_everyone_can_read_draws_a_warning(self):
        key = self.files / "open.key"
        self.on_linux("replicate-server", "keygen", key)
        key.chmod(0o644)
        server = self.on_windows("replicate-server", "--key", key, "--seconds", 0)
        self.assertRegex(server.err, "every user of this machine can read the secret key in .*; use icacls")

    def test_tokens_from_windows_admit_players_on_linux(self):
        key = self.files / "signing"
        self.on_windows("replicate-server", "token", "--make-keys", key)
        self.assert_readers(key, 0)
        self.assert_readers(self.files / "signing.pub", stat.S_IROTH)
        tokens = self.files / "tokens"
        minted = self.on_windows("replicate-server", "token", "--signing-key", key, "--user", "Zoë", "--count", 2)
        tokens.write_bytes(minted.out_bytes)

        server = self.start_server("--token-key", self.files / "signing.pub")
        wait_for_accepted(self.start_client("bots", server, "--count", 2, "--token-file", tokens), 1)
        self.assertGreater(server.stop()["joined"], 0)
        claims = [json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "==")) for token in minted.out.split()]
        self.assertEqual([claim["sub"] for claim in claims], ["Zoë-1", "Zoë-2"])


class Options(UnderWine):
    def test_flags_variables_and_files_are_all_utf8(self):
        config = self.files / "réglages.ini"
        config.write_text("save = monde 世界.save\r\nrecord = ~/match.rec\r\n", encoding="utf-16")
        server = self.on_windows("replicate-server", "--config", config, "--build-id", "é 版 🎲", "--print-config",
                                 variables={"REPLICATE_TOKEN_AUDIENCE": "сервер"})
        for line in ("build-id = é 版 🎲", "token-audience = сервер",
                     "save = " + windows_word(self.files / "monde 世界.save"), "record = C:\\users\\"):
            self.assertIn(line, server.out)

    def test_a_path_that_is_not_utf8_is_refused_by_its_line(self):
        config = self.files / "latin.ini"
        config.write_text("save = café.save\n", encoding="latin-1")
        self.assert_fails(self.launch("replicate-server", "--config", config), 2, "line 1: save is not UTF-8")

    def test_udp_is_refused_with_the_reason(self):
        _, address = self.hold_socket()
        for process in (self.launch("replicate-server", "--listen", "127.0.0.1:0"),
                        self.launch("replicate-client", "watch", address)):
            self.assertNotEqual(process.wait(), 0, process)
            self.assertIn("built with REPLICATE_ENET off", process.err)


class Recordings(UnderWine):
    def test_each_system_plays_the_others_recording_to_the_world_that_was_recorded(self):
        recording, host, shown = (self.files / name for name in ("partie é.rec", "host é", "shown é"))
        systems = [(self.on_windows, [], self.on_linux), (self.on_linux, ["--listen", "127.0.0.1:0"], self.on_windows)]
        for record, listen, play in systems:
            server = record("replicate-server", *listen, "--record", recording, "--dump", host, "--seconds", 0.3,
                            "--json")
            last = json.loads(server.out)["ticks"]
            played = play("replicate-client", "play", recording, "--seek", last, "--speed", 0, "--dump", shown)
            self.assertRegex(played.out, r"appeared +cubes\.")
            self.assertEqual(len(shown.read_bytes().splitlines()), len(host.read_bytes().splitlines()))
            self.assertEqual(play("replicate-client", "compare", host, shown).out_bytes[-14:], b"mismatches: 0\n")

    def test_an_earlier_recording_is_kept(self):
        recording = self.files / "match.rec"
        self.on_windows("replicate-server", "--record", recording, "--seconds", 0)
        first = recording.read_bytes()
        self.on_windows("replicate-server", "--record", recording, "--seconds", 0)
        self.assertEqual((self.files / "match.1.rec").read_bytes(), first)
