"""The survival example, alone and with its module on the dedicated server."""

from harness import BIN, SOURCE, EndToEnd, address_of


class Survival(EndToEnd):
    def test_each_player_is_told_what_its_schema_knows(self):
        game = self.start("survival")
        self.assertEqual(game.wait(), 0, game)
        told = {"old": [], "updated": []}
        for line in game.out.splitlines():
            player, news = line.split(": ")
            told[player].append(news)
        found = ["finds 1 Torch in the pack", "finds 1 Bag in the pack", "finds 2 Berries in the bag"]
        later = ["the torch is lit", "is Poisoned", "Berries has gone from the bag", "is no longer Poisoned",
                 "the torch is out", "Torch has gone from the pack"]
        self.assertEqual(told["updated"], [*found, "finds 1 Blanket in the bag", *later, "is Freezing"])
        self.assertEqual(told["old"], [*found, "finds 1 Junk in the bag", *later])

    def test_a_client_of_each_schema_plays_on_the_dedicated_server(self):
        server = self.start_server("--game", BIN.parent / "lib" / "survival_game.so")
        for schema, thing in (("released.fbs", "Junk"), ("survival.fbs", "Blanket")):
            watcher = self.start("replicate-client", "watch", address_of(server), "--schema",
                                 SOURCE / "examples/survival" / schema)
            watcher.wait_for(f'"thing":"{thing}"')
