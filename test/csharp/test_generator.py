"""replicate-gen --csharp: its options, and its code for every schema that the repository's tests and examples have."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import BIN, SOURCE

sys.path += [str(SOURCE / "tools"), str(SOURCE / "test/packaging/docs")]
import csharp  # noqa: E402
from manual import pages  # noqa: E402

TESTS = SOURCE / "test/csharp"
GAME = 'include "replicate.fbs";\nnamespace sea_game;\ntable Ship (object, audience: "everyone") { crew: int; }\n'
# It joins a host that has the generated schema with a client that has only the older text.
ACCEPTING = """
namespace Replicate.Tests
{
    internal static class AcceptTests
    {
        [Test]
        public static void AHostTakesAClientOfTheOlderSchema()
        {
            using var host = new Host(SeaGame.Net.NewerSchema.Schema);
            using var client = new Client(Schema.Parse(@"%s"));
            client.Connect(host.Local);
            for (var now = System.TimeSpan.Zero; now.TotalSeconds < 2; now += System.TimeSpan.FromMilliseconds(20))
            {
                host.Receive(now);
                foreach (Step step in host.Steps()) host.World.Dispatch();
                host.Flush();
                client.Receive(now);
                client.Dispatch();
                client.Flush();
            }
            Check.Equal(ClientState.Ready, client.State);
        }
    }
}
""" % GAME.replace('"', '""')
# The blocks of docs/csharp-types.md go inside it.
MANUAL = """
using System;
using System.Collections.Generic;
using Camp.Net;
using Replicate;

internal static class ManualTests
{
    [Replicate.Tests.Test]
    public static void TheCodeRuns()
    {
        using var host = new Host(CampSchema.Schema);
        using var client = new Client(CampSchema.Schema);
        World world = host.World;
        %s
        Console.WriteLine(TableJson.Write(creature.ToValue()));
    }
}
"""
MANUAL_OUTPUT = """
Ship: Object
{"at":{"x":3,"y":4},"health":90,"trail":[{"x":3,"y":4}],"burning":{"seconds_left":2},"shape":{"Box":{"x":1,"y":2}},\
"items":[{"uid":8,"name":"rope","count":2}]}
4 passed, 0 failed
"""


class Generator(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="c# é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_generator(self, *arguments):
        return subprocess.run([BIN / "replicate-gen", "--csharp", *arguments], cwd=self.folder, capture_output=True,
                              encoding="utf-8")

    def generate(self, name, text, *arguments):
        (self.folder / f"{name}.fbs").write_bytes(text if isinstance(text, bytes) else text.encode())
        result = self.run_generator(f"{name}.fbs", "-o", "code", *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return (self.folder / "code" / f"{name}.net.cs").read_bytes().decode()

    def test_every_schema_compiles_and_agrees_with_the_library(self):
        """One program holds them all, and the manual's code too, because the compiler is slow to start."""
        schemas = sorted(path for folder in ("test", "examples") for path in (SOURCE / folder).rglob("*.fbs"))
        folders = [word for folder in ("examples/arena", "examples/cubes") for word in ("-I", SOURCE / folder)]
        generated = 0
        for number, schema in enumerate(schemas):
            result = self.run_generator(schema, "-o", f"code/{number}", "--namespace", f"Game{number}.Net", *folders)
            # Such a file is only ever included, and is covered by the one that includes it.
            if "the schema has no table with a kind" not in result.stderr:
                self.assertEqual(result.returncode, 0, result.stderr)
                generated += 1
        self.assertGreater(generated, 40)
        (self.folder / "older.fbs").write_text(GAME)
        self.generate("newer", GAME.replace("crew: int;", "crew: int; guns: int;"), "--accept", "older.fbs")
        (self.folder / "code/AcceptTests.cs").write_text(ACCEPTING)
        page = pages()["csharp-types"]
        self.generate("camp", page.code("fbs")[0].text)
        (self.folder / "code/ManualTests.cs").write_text(MANUAL % "".join(block.text for block in page.code("csharp")))

        csharp.build_binding(self.folder)
        sources = [self.folder / "code", TESTS / "Runner.cs", TESTS / "values/EveryTableTests.cs"]
        program = csharp.build_program(self.folder, "every", sources, [f"-doc:{self.folder / 'every.xml'}"])
        for runtime in csharp.RUNTIMES:
            result = subprocess.run(csharp.command(runtime, program), env=csharp.environment(BIN.parent / "lib"),
                                    capture_output=True, encoding="utf-8")
            self.assertTrue(result.stdout.endswith(MANUAL_OUTPUT), result.stdout + result.stderr)

    def test_comments_are_carried_over_and_stay_comments(self):
        text = GAME.replace("table", "/// A <b>&\u2028é\n/// More.\ntable").replace("crew", "\n///Hands.\ncrew")
        code = self.generate("game", text)
        self.assertIn("    /// <summary>\n    /// A &lt;b&gt;&amp; é\n    /// More.\n    /// </summary>\n", code)
        self.assertEqual(len(re.findall(r"/// Hands.\n */// </summary>\n *public int Crew", code)), 2)
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(self.generate("game", text.replace("\n", "\r\n").encode(encoding)), code)

    def test_a_comment_on_the_first_line_of_an_included_file_is_carried_over(self):
        (self.folder / "knots.fbs").write_text("/// Speed.\nstruct Knots { value: float; }\n")
        self.assertIn("/// Speed.\n", self.generate("game", 'include "knots.fbs";\n' + GAME))

    def test_the_depfile_lists_included_files(self):
        (self.folder / "ships.fbs").write_text(GAME)
        code = self.generate("my-game 2", 'include "ships.fbs";', "--depfile", "game.d")
        self.assertIn("public static partial class MyGame2Schema\n", code)
        self.assertRegex((self.folder / "game.d").read_text("utf-8"),
                         r"(?s)^code/my-game\\ 2.net.cs:.*/ships.fbs.*/my-game\\ 2.fbs\n$")

    def test_a_namespace_must_be_one_in_csharp(self):
        self.assertIn("\nnamespace My.game_2\n", self.generate("game", GAME, "--namespace", "My.game_2"))
        for name in ("game::net", "Game.class", "Game.", "2D"):
            result = self.run_generator("game.fbs", "-o", "code", "--namespace", name)
            self.assertEqual(result.returncode, 2)
            self.assertIn("is not a C# namespace", result.stderr)
