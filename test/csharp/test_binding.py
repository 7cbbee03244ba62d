"""Runs the C# tests and the C# example under Mono and .NET, and compiles the C# in the manual."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BIN, SOURCE, EndToEnd

sys.path += [str(SOURCE / "tools"), str(SOURCE / "test/packaging/docs")]
import csharp  # noqa: E402
from manual import pages  # noqa: E402

TESTS = SOURCE / "test/csharp"
EXAMPLE = SOURCE / "examples/csharp"
CPP_GAME = "../test/bin/tutorial_coop"
BUILT = tempfile.TemporaryDirectory(prefix="c# é ")
OUT = Path(BUILT.name)


def generate(schemas, folder):
    for schema in schemas:
        subprocess.run([BIN / "replicate-gen", "--csharp", schema, "-o", folder], check=True)
    return folder


def setUpModule():
    csharp.build_binding(OUT)
    coop = generate(EXAMPLE.glob("*.fbs"), OUT / "coop")
    csharp.build_program(OUT, "coop", [EXAMPLE, coop])
    generated = generate([*TESTS.glob("*.fbs"), *TESTS.glob("values/*.fbs")], OUT / "generated")
    csharp.build_program(OUT, "tests", [TESTS, generated, EXAMPLE, coop], ["-main:Replicate.Tests.Runner"])


def tearDownModule():
    BUILT.cleanup()


class Programs(EndToEnd):
    def start_csharp(self, runtime, name, *arguments, **variables):
        # glibc then overwrites what is freed, so that a stale pointer shows.
        variables |= {"MALLOC_PERTURB_": "165", "REPLICATE_SOURCE": str(SOURCE), "REPLICATE_BIN": str(BIN)}
        variables = csharp.environment(BIN.parent / "lib") | variables
        command = csharp.command(runtime, OUT / f"{name}.exe")
        return self.start("/usr/bin/env", *command, *arguments, variables=variables)

    def assert_passes(self, tests):
        self.assertEqual(tests.wait(), 0, f"{tests.out}\n{tests.err}")
        self.assertRegex(tests.out, r"[1-9]\d* passed, 0 failed\n$")

    def test_the_tests_pass_under_mono(self):
        self.assert_passes(self.start_csharp("mono", "tests"))

    def test_the_tests_pass_under_dotnet(self):
        self.assert_passes(self.start_csharp("dotnet", "tests"))

    def test_prediction_is_exact_where_mono_computes_floats_as_doubles(self):
        self.assert_passes(self.start_csharp("mono", "tests", "PredictionTests", MONO_ENV_OPTIONS="-O=-float32"))

    def test_the_example_plays_beside_cpp_clients_as_host_and_as_guest(self):
        def start(name, *arguments):
            if name in csharp.RUNTIMES:
                return self.start_csharp(name, "coop", name, *arguments)
            return self.start(CPP_GAME, name, *arguments)

        names = ("cpp", *csharp.RUNTIMES)
        for hosting in names:
            with self.subTest(hosting):
                host = start(hosting, "host", "127.0.0.1:0")
                address = host.wait_for(r"^listening on (\S+)\n").group(1)
                players = {hosting: host} | {name: start(name, "join", address) for name in names if name != hosting}
                for name, player in players.items():
                    player.wait_for(rf"^{name} is at .* with [1-9]\d* gold$")
                    player.wait_for(rf"^({'|'.join(names)}) opened a chest$")
                    for other in set(names) - {name}:
                        # Another's gold is never sent. A place other than the start shows that it was seen to move.
                        player.wait_for(rf"^{other} is at (?!0, 0$)[-\d.e]+, [-\d.e]+$")
                for player in players.values():
                    player.kill()

    def test_the_example_explains_bad_arguments(self):
        self.assert_fails(self.start_csharp("mono", "coop"), 2, "Usage")
        self.assert_fails(self.start_csharp("dotnet", "coop", "Ada", "host", "127.0.0.1:port"), 1, "127.0.0.1:port")

    def test_the_example_has_the_tutorials_schema(self):
        (block,) = pages()["tutorial"].code("fbs")
        self.assertEqual((EXAMPLE / "coop.fbs").read_text("utf-8"), block.text)

    def test_the_manuals_code_compiles_and_its_first_program_runs(self):
        """manual.cs.in gives the blocks their surroundings. There, `@ANCHOR` is the next block under that heading."""
        blocks = pages()["csharp"].code("csharp")

        def take(marker):
            block = next(each for each in blocks if each.section == marker.group(1))
            blocks.remove(block)
            return f'#line {block.fence.number + 1} "{block.fence.path}"\n{block.text}#line default'

        sources = []
        for index, part in enumerate((TESTS / "manual.cs.in").read_text("utf-8").split("\n===\n")):
            sources.append(self.folder / f"part{index}.cs")
            sources[-1].write_text(re.sub(r"(?m)^ *@([\w-]+)$", take, part), "utf-8")
        self.assertEqual([str(block.fence) for block in blocks], [])
        csharp.build_program(OUT, "manual", [*sources, OUT / "coop", EXAMPLE / "Rules.cs"])
        (expected,) = pages()["csharp"].code("text")
        for runtime in csharp.RUNTIMES:
            program = self.start_csharp(runtime, "manual")
            self.assertEqual((program.wait(), program.out), (0, expected.text), program)
