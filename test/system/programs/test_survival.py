"""The survival example, alone and with its module on the dedicated server."""

import json

from harness import BIN, SOURCE, EndToEnd, address_of, read_dump

GAME = BIN.parent / "lib" / "survival_game.so"
SCHEMAS = SOURCE / "examples/survival"


class Survival(EndToEnd):
    def play(self):
        """Returns what each player was told, before the restart and after it."""
        game = self.start("survival")
        self.assertEqual(game.wait(), 0, game)
        runs = []
        for run in game.out.split("host: starts again from its save\n"):
            runs.append({"old": [], "updated": []})
            for line in run.splitlines():
                player, news = line.split(": ")
                runs[-1][player].append(news)
        return runs

    def test_each_player_is_told_what_its_schema_knows(self):
        told = self.play()[0]
        found = ["finds 1 Torch in the pack", "finds 1 Bag in the pack", "finds 2 Berries in the bag"]
        later = ["the torch is lit", "is Poisoned", "Berries has gone from the bag", "is no longer Poisoned",
                 "the torch is out", "Torch has gone from the pack"]
        in_camp = told["updated"][:told["updated"].index("is in dungeon 2")]
        self.assertEqual(in_camp, [*found, "finds 1 Blanket in the bag", *later, "is Freezing"])
        self.assertEqual(told["old"], [*found, "finds 1 Junk in the bag", *later])

    def test_each_dungeon_shows_only_its_own_chest_and_keeps_what_is_left_in_it(self):
        before, after = ([news for news in told["updated"] if news.startswith(("is in", "sees"))]
                         for told in self.play())
        self.assertEqual(before, ["is in dungeon 2", "sees a chest with 3 left"])
        self.assertEqual(after, [*before, "is in dungeon 1", "sees a chest with 1 left", "is in the camp"])

    def test_after_the_restart_a_player_has_their_pack_and_their_torch_burns_on(self):
        told = self.play()[1]["updated"]
        self.assertEqual([news for news in told[:told.index("is in dungeon 1")] if "Freezing" not in news][2:],
                         ["finds 1 Bag in the pack", "finds 1 Blanket in the bag", "finds 1 Torch in the pack",
                          "the torch is out", "Torch has gone from the pack"])

    def test_the_dedicated_server_keeps_named_players_and_not_guests(self):
        def run(*names):
            server = self.start_server("--game", GAME, "--save", self.folder / "save", "--dump", self.folder / "dump")
            for name in names:
                self.start("replicate-client", "watch", address_of(server), "--schema", SCHEMAS / "survival.fbs",
                           "--hello", json.dumps({"name": name})).wait_for('"thing":"Blanket"')
            server.stop()
            return {each["name"]: [item["uid"] for item in each["items"]]
                    for each in read_dump(self.folder / "dump", "survival.Survivor")}

        self.assertEqual(run("Ada", ""), {"Ada": [2, 3], "Guest 2": [7, 8]})
        self.assertEqual(run("Bob", "Ada"), {"Ada": [2, 3], "Bob": [12, 13]})

    def test_a_client_of_each_schema_plays_on_the_dedicated_server(self):
        server = self.start_server("--game", GAME)
        for schema, thing in (("released.fbs", "Junk"), ("survival.fbs", "Blanket")):
            watcher = self.start("replicate-client", "watch", address_of(server), "--schema", SCHEMAS / schema)
            watcher.wait_for(f'"thing":"{thing}"')
