"""Flags, variables and config files, read through --print-config and by a running server."""

import json
import os
import re

from harness import EndToEnd, address_of, read_dump

WRONG_USAGE = 2
CLEAN = "listen = 127.0.0.1:0\nmax-clients = 12\nbuild-id = été#1\nplain = true\ndrain = 2.5\n"
SETTINGS = {"listen": "127.0.0.1:0", "max-clients": "12", "build-id": "été#1", "plain": "true", "drain": "2.5"}


class Config(EndToEnd):
    def save(self, text, encoding="utf-8"):
        path = self.folder / "server.ini"
        path.write_bytes(text.encode(encoding, "surrogatepass"))
        return path

    def print_config(self, *arguments, **variables):
        return self.start("replicate-server", "--print-config", *arguments, variables=variables)

    def settings(self, *arguments, **variables):
        process = self.print_config(*arguments, **variables)
        self.assertEqual(process.wait(), 0, process)
        return dict(re.findall(r"^([a-z-]+) = (.*?) +# [^#]*$", process.out, re.MULTILINE))

    def test_flags_come_before_variables_and_variables_before_the_file(self):
        path = self.save("max-clients = 1\nbudget = 100\nthreads = 1\nplain\n")
        variables = {"REPLICATE_MAX_CLIENTS": "2", "REPLICATE_BUDGET": "200", "REPLICATE_THREADS": ""}
        process = self.print_config("--max-clients", 3, "--plain=false", REPLICATE_CONFIG=str(path), **variables)
        self.assertEqual(process.wait(), 0, process)
        for line in (r"max-clients = 3 +# command line", r"budget = 200 +# REPLICATE_BUDGET", r"plain = false +# comm",
                     r"threads = 1 +# .*server.ini line 3", r"# listen \(default: 127.0.0.1:7777\)"):
            self.assertRegex(process.out, "(?m)^" + line)

    def test_a_running_server_obeys_its_file_and_variables(self):
        path = self.save("listen = 127.0.0.1:0\nmax-clients = 1\ndump = world.jsonl\ngame-args = --modifications 7\n")
        server = self.start("replicate-server", "--config", path, variables={"REPLICATE_JSON": "yes"})
        self.start("replicate-client", "watch", address_of(server)).wait_for("cubes.Thing")
        self.assert_fails(self.start("replicate-client", "watch", address_of(server)), 1, "full")
        self.assertEqual(server.stop()["joined"], 1)
        self.assertEqual(len(read_dump(self.folder / "world.jsonl", "cubes.Modifications")[0]["entries"]), 7)

    def test_a_file_means_the_same_however_it_was_saved(self):
        for text, encoding in (
            (CLEAN, "utf-8-sig"),
            (CLEAN.replace("\n", "\r\n"), "utf-16"),
            (CLEAN.replace("\n", "\r").rstrip(), "utf-16-be"),
            ("\ufeff" + CLEAN, "utf-16-be"),
            (CLEAN, "utf-16-le"),
            ("# \ud83d\n" + CLEAN.replace("12", "12\ude80"), "utf-16"),  # Halves of surrogate pairs.
            ("; ours\n[Server] # main\n\tLISTEN\t=\t'127.0.0.1:0' ; here\n\nMax_Clients: 12 # a dozen\n"
             '[more]\nbuild id="été#1"#id\n--plain\ndrain=2.5 // s\nmaxClients = 12\nkey =\n', "utf-8"),
            ("--listen 127.0.0.1:0\nexport REPLICATE_MAX_CLIENTS=12\nbuild-id\xa0= “été#1”\nplain = true\ndrain 2.5\n",
             "utf-8"),
        ):
            with self.subTest(ascii(text)):
                self.assertEqual(self.settings("--config", self.save(text, encoding)), SETTINGS)

    def test_marks_within_a_value_do_not_divide_the_line(self):
        path = self.save("http [::1]:7780\ngame-args --map=harbour\nbuild-id = v1\xa0# ours\n")
        wanted = {"http": "[::1]:7780", "game-args": "--map=harbour", "build-id": "v1"}
        self.assertEqual(self.settings("--config", path), wanted)

    def test_other_habits_mean_what_they_seem_to(self):
        for text, wanted in (
            ("--http localhost:7780\nmax clients:8", {"http": "localhost:7780", "max-clients": "8"}),
            ("build-id a=b\nhttp host:game.example", {"build-id": "a=b", "http-host": "game.example"}),
            ("build-id := v1\ndrain => 2\nbudget == 99", {"build-id": "v1", "drain": "2", "budget": "99"}),
            ("replicate_drain=5\nplain = yes\nplain = true", {"drain": "5", "plain": "yes"}),
            ("key = ~/server.key\nbuild-id = ~/a", {"key": "/home/ada/server.key", "build-id": "~/a"}),
        ):
            with self.subTest(text):
                self.assertEqual(self.settings("--config", self.save(text), HOME="/home/ada"), wanted)
        server = self.start_server("--http", "localhost:0")
        self.assertIn("metrics at http://127.0.0.1:", server.err)

    def test_variables_are_read_as_kindly_as_a_file(self):
        given = {"REPLICATE_BUILD_ID": '"v1 # a"', "REPLICATE_GAME_ARGS": '"a b" "c"', "REPLICATE_DUMP": "'~/dump'",
                 "REPLICATE_MAX_CLIENTS": "2", "REPLICATE_MAXCLIENTS": "2", "HOME": "/home/ada"}
        wanted = {"build-id": "'v1 # a'", "game-args": """'"a b" "c"'""", "dump": "/home/ada/dump", "max-clients": "2"}
        self.assertEqual(self.settings(**given), wanted)
        self.assert_fails(self.print_config(REPLICATE_MAX_CLIENTS="2", REPLICATE_MAXCLIENTS="3"), WRONG_USAGE,
                          "max-clients has another value at REPLICATE_MAX")
        self.assert_fails(self.print_config(REPLICATE_KEY="~/key", HOME=""), WRONG_USAGE, "HOME is not set")

    def test_an_option_does_not_take_the_next_as_its_value(self):
        for words in (["--build-id", "--plain"], ["--build-id", "--plian"], ["--build-id", "--plain=no", "v1"],
                      ["--game-args", "--plain"], ["--build-id"]):
            with self.subTest(words):
                self.assert_fails(self.print_config(*words), WRONG_USAGE, f"{words[0]} needs a value")
        self.assertEqual(self.settings("--build-id=--plain", "--game-args", "--map"),
                         {"build-id": "--plain", "game-args": "--map"})

    def test_what_only_the_game_can_set_is_called_that(self):
        for process in (self.print_config("--config", self.save("Tick_Rate = 60")),
                        self.print_config("--tick-rate", 60), self.print_config(REPLICATE_TICK_RATE="60")):
            self.assert_fails(process, WRONG_USAGE, "tick-rate can only be set by the game, in its HostConfig")

    def test_a_mistake_is_logged_in_the_format_that_was_asked_for(self):
        path = self.save('build-id = "open\nbugdet = 1\nlog-format = json')
        for process, cause in (
            (self.print_config("--config", path), "line 1: a quote"),
            (self.print_config("--frobnicate", "--config", path), "--frobnicate"),
            (self.print_config("--budget", "x", "--log-format", "json"), "--budget needs"),
            (self.print_config("--log-format=json", "--budget"), "--budget needs"),
            (self.print_config("extra", REPLICATE_LOG_FORMAT="json"), "unexpected argument"),
            (self.print_config("--config", self.folder / "none.ini", REPLICATE_LOG_FORMAT="json"), "none.ini"),
        ):
            with self.subTest(cause):
                self.assertNotEqual(process.wait(), 0, process)
                self.assertIn(cause, json.loads(process.err)["message"])

    def test_what_is_printed_reads_back_the_same(self):
        words = ("--name", "it's \"ours\" # too", "", "C:\\maps")
        arguments = ("--build-id", " 'a' ; b", "--drain", "30s", "--", *words)
        first = self.print_config(*arguments)
        self.assertEqual(first.wait(), 0, first)
        self.assertEqual(self.settings("--config", self.save(first.out)), self.settings(*arguments))
        self.assertEqual(set(self.settings(*arguments)), {"build-id", "drain", "game-args"})

    def test_a_mistake_names_its_line_and_cause(self):
        for text, cause in (
            ("\n\nmax-cleints = 4", "server.ini line 3: unknown key 'max-cleints'; the nearest is 'max-clients'"),
            ("# one\r\nbudget = 1,000", "line 2: budget needs a whole number from 32 to 1000000, not '1,000'"),
            ("drain = 1\nDRAIN = 2", "line 2: drain has another value at .*line 1"),
            ('build-id = "open', "line 1: a quote is opened and never closed"),
            ("game-args = --fast \\\n  --plain", "line 1: a backslash does not continue a line"),
            ("plain = yes\nplain = off", "line 2: plain has another value"),
            ("http tokn = a", "unknown key 'http tokn'; the nearest is 'http-token'"),
            ("plain = maybe", "line 1: plain needs true or false"),
            ("listen", "line 1: listen needs a value"),
            ("config = other.ini", "cannot name another"),
            ("log-format = xml", "needs text or json"),
        ):
            with self.subTest(text):
                self.assert_fails(self.print_config("--config", self.save(text)), WRONG_USAGE, cause)
        self.assert_fails(self.print_config(REPLICATE_THREADS="many"), WRONG_USAGE, "REPLICATE_THREADS: threads needs")
        self.assert_fails(self.print_config("--max-client", 3), WRONG_USAGE, "the nearest is --max-clients")
        self.assert_fails(self.print_config("--config", self.folder / "none.ini"), 1, "none.ini: No such file")

    def test_a_value_that_is_not_utf8_is_refused_wherever_it_is_given(self):
        for text, cause in (
            ("# one\nbuild-id = café", "server.ini line 2: build-id is not UTF-8: byte 4 of its value is 0xE9"),
            ("game-args = --motd 'à bientôt'", "line 1: game-args is not UTF-8: byte 9 of its value is 0xE0"),
            ("build-id = “v1”", "line 1: build-id is not UTF-8: byte 1 of its value is 0x93"),
            ("max-clients = 8\xa0", "line 1: max-clients is not UTF-8"),
        ):
            with self.subTest(text):
                self.assert_fails(self.print_config("--config", self.save(text, "cp1252")), WRONG_USAGE, cause)
        # These are not UTF-8: a cut sequence, an overlong one, a surrogate, and one past the last code point.
        for value in map(os.fsdecode, (b"caf\xc3", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80")):
            with self.subTest(ascii(value)):
                self.assert_fails(self.print_config("--build-id", value), WRONG_USAGE, "--build-id is not UTF-8")
                self.assert_fails(self.print_config(REPLICATE_TOKEN_AUDIENCE=value), WRONG_USAGE,
                                  "REPLICATE_TOKEN_AUDIENCE: token-audience is not UTF-8")

    def test_paths_and_comments_may_be_in_any_encoding(self):
        text = "# café\n[café]\nlisten = 127.0.0.1:0 ; café\nseconds = 0\ndump = café.jsonl\n"
        config = self.save(text, "cp1252")
        dump = self.folder / os.fsdecode(b"caf\xe9.jsonl")
        printed = self.print_config("--config", config)
        self.assertEqual(printed.wait(), 0, printed)
        for content in (config.read_bytes(), printed.out_bytes):
            config.write_bytes(content)
            server = self.start("replicate-server", "--config", config)
            self.assertEqual(server.wait(), 0, server)
            self.assertTrue(read_dump(dump, "cubes.GameInfo"))
            dump.unlink()

    def test_what_no_config_file_can_hold_is_not_printed(self):
        path = os.fsdecode(b"caf\xe9.map")
        self.assert_fails(self.print_config("--", path), WRONG_USAGE, "cannot hold game-args, which is not UTF-8")
        self.assert_fails(self.print_config("--build-id", "a\nplain"), WRONG_USAGE, "build-id, which has a line break")
        # A server that runs hands the word to its game, which here knows no such argument.
        self.assert_fails(self.start("replicate-server", "--listen", "127.0.0.1:0", "--", path), 1, "Cubes takes")

    def test_several_addresses_come_from_one_source(self):
        def addresses(*arguments, **variables):
            process = self.print_config(*arguments, **variables)
            self.assertEqual(process.wait(), 0, process)
            return re.findall(r"^listen = (\S+)", process.out, re.MULTILINE), process.out

        config = self.save("listen = 127.0.0.1:1\nlisten = 127.0.0.1:2\n[again]\nlisten = 127.0.0.1:1\n")
        self.assertEqual(addresses("--config", config)[0], ["127.0.0.1:1", "127.0.0.1:2"])
        self.assertEqual(addresses("--config", config, REPLICATE_LISTEN="127.0.0.1:3")[0], ["127.0.0.1:3"])
        given, printed = addresses("--config", config, "--listen", "127.0.0.1:5", "--listen=127.0.0.1:4")
        self.assertEqual(given, ["127.0.0.1:5", "127.0.0.1:4"])
        self.assertEqual(addresses("--config", self.save(printed))[0], given)

    def test_a_misspelt_variable_draws_a_warning_and_a_foreign_one_none(self):
        process = self.print_config(REPLICATE_MAX_CLEINTS="3", REPLICATE_SERVICE_HOST="10.0.0.1")
        self.assert_fails(process, 0, "REPLICATE_MAX_CLEINTS sets nothing; the nearest option is --max-clients")
