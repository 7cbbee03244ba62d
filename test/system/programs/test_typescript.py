"""The options of replicate-gen --typescript, and the text that it writes. test/web/ compiles and runs that text."""

from harness import EndToEnd

GAME = 'include "replicate.fbs";\nnamespace sea;\ntable Ship (object, audience: "everyone") { crew: int; }\n'


class TypeScript(EndToEnd):
    def start_generator(self, text, *arguments):
        schema = self.folder / "my gamé.fbs"
        schema.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.start("replicate-gen", schema, "--typescript", "-o", self.folder / "code", *arguments)

    def generate(self, text, *arguments):
        process = self.start_generator(text, *arguments)
        self.assertEqual(process.wait(), 0, process)
        self.assertRegex(process.out, r"my gamé.net.js: fingerprint [0-9a-f]{16}\n")
        return [(self.folder / f"code/my gamé.net.{ending}").read_bytes().decode() for ending in ("js", "d.ts")]

    def test_comments_are_carried_over_and_stay_comments(self):
        text = GAME.replace("table", "/// A */ b\u2028é\n///\n/// More.\ntable").replace("crew", "\n///Hands.\ncrew")
        module, types = self.generate(text)
        self.assertIn("/**\n * A *\\/ b é\n *\n * More.\n */\nexport interface Ship {\n", types)
        self.assertIn("  /** Hands. */\n  crew: number;\n", types)
        self.assertNotRegex(module, r"(?m)^import")
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(self.generate(text.replace("\n", "\r\n").encode(encoding)), [module, types])

    def test_the_depfile_lists_included_files(self):
        (self.folder / "ships.fbs").write_text(GAME)
        self.generate('include "ships.fbs";', "--depfile", self.folder / "game.d")
        self.assertRegex((self.folder / "game.d").read_text("utf-8"), r"(?s)/my\\ gamé.net.js:.*/ships.fbs")

    def test_an_accepted_schema_is_checked_but_not_embedded(self):
        older = self.folder / "older.fbs"
        older.write_text(GAME)
        newer = GAME.replace("crew: int;", "crew: int; guns: int;")
        self.assertEqual(self.generate(newer, "--accept", older), self.generate(newer))
        breaking = self.start_generator(GAME.replace("int", "float"), "--accept", older)
        self.assertEqual(breaking.wait(), 1, breaking)
        self.assertIn("would break", breaking.err)

    def test_a_struct_that_webassembly_cannot_align_is_pointed_out(self):
        process = self.start_generator(GAME + "struct Fine (force_align: 8) { x: int; }\n"
                                       "struct Wide (force_align: 16) { x: int; }")
        self.assert_fails(process, 0, "note: a JavaScript client will refuse sea.Wide; lower `force_align` to 8")

    def test_mistakes_write_nothing(self):
        self.assert_fails(self.start_generator(GAME, "--csharp"), 2, "run once for each")
        self.assert_fails(self.start_generator(GAME, "--namespace", "sea"), 2, "remove --namespace")
        self.assert_fails(self.start_generator(GAME, "--typescrit"), 2, "did you mean `--typescript`")
        self.assert_fails(self.start_generator(GAME.replace("int", "itn")), 1, r"fbs:3: error: .*itn")
        self.assertFalse((self.folder / "code").exists())
