"""Flags, variables and config files, read through --print-config and by a running server."""

import re

from harness import EndToEnd, address_of, read_dump

WRONG_USAGE = 2
CLEAN = "listen = 127.0.0.1:0\nmax-clients = 12\nbuild-id = été#1\nplain = true\ndrain = 2.5\n"
SETTINGS = {"listen": "127.0.0.1:0", "max-clients": "12", "build-id": "été#1", "plain": "true", "drain": "2.5"}


class Config(EndToEnd):
    def save(self, text, encoding="utf-8"):
        path = self.folder / "server.ini"
        path.write_bytes(text.encode(encoding))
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
            ("; ours\n[Server] # main\n\tLISTEN\t=\t'127.0.0.1:0' ; here\n\nMax_Clients: 12 # a dozen\n"
             '[more]\nbuild id="été#1"#id\n--plain\ndrain=2.5 // s\nmaxClients = 12\nkey =\n', "utf-8"),
            ("--listen 127.0.0.1:0\nexport REPLICATE_MAX_CLIENTS=12\nbuild-id\xa0= “été#1”\nplain = true\ndrain 2.5\n",
             "utf-8"),
        ):
            with self.subTest(text):
                self.assertEqual(self.settings("--config", self.save(text, encoding)), SETTINGS)

    def test_marks_within_a_value_do_not_divide_the_line(self):
        path = self.save("http [::1]:7780\ngame-args --map=harbour\nbuild-id = v1\xa0# ours\n")
        wanted = {"http": "[::1]:7780", "game-args": "--map=harbour", "build-id": "v1"}
        self.assertEqual(self.settings("--config", path), wanted)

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

    def test_a_misspelt_variable_draws_a_warning_and_a_foreign_one_none(self):
        process = self.print_config(REPLICATE_MAX_CLEINTS="3", REPLICATE_SERVICE_HOST="10.0.0.1")
        self.assert_fails(process, 0, "REPLICATE_MAX_CLEINTS sets nothing; the nearest option is --max-clients")
