"""A past release's own programs, together with today's. ./dev compat runs this file once for each release.

The tests give an old program only options and routes that release 1.0 had, and know nothing of the wire.
"""

import json
import re
import signal

from builds import FROZEN, NEW, OLD, PATCHED_CUBES, TwoBuilds
from harness import address_of, wait_for_accepted
from lossy_relay import LossyRelay
from web import ON_LOOPBACK, ask, http_port

BOTS = 4
LOSS = 0.1
# Enough to make the level's object larger than a packet.
MODIFICATIONS = 2000
SECONDS_TO_SETTLE = 3


class Matches(TwoBuilds):
    """Today's Cubes may have another schema than the release's, so the matches are of the release's Cubes."""

    def serve(self, build, *options):
        return self.launch(build, "replicate-server", "--listen", "127.0.0.1:0", *ON_LOOPBACK, "--json",
                           "--dump", self.folder / "host", *options, "--", "--modifications", MODIFICATIONS)

    def play(self, server, build, *options, before_comparing=lambda: None):
        """Bots of `build` play through loss. Then the world is paused, and they must hold what the host has."""
        relay = LossyRelay(address_of(server), LOSS)
        self.addCleanup(relay.close)
        bots = self.launch(build, "replicate-client", "bots", relay.address, "--count", BOTS, "--json",
                           "--dump", self.folder / "bots", *options)
        bots.wait_for(f"{BOTS} ready")
        wait_for_accepted(bots, wait_for_accepted(bots, 1) + 5 * BOTS)
        self.assertEqual(ask(http_port(server), "/api/pause", {"X-Replicate": "1"}, "POST").status, 200)
        # The bots log their figures once a second.
        settled = bots.err.count("connected") + SECONDS_TO_SETTLE
        bots.wait_until("the pause", lambda: bots.err.count("connected") >= settled)
        # A server waits only so long for its goodbye to arrive, and a bot that missed it would count as dropped.
        relay.loss = 0
        host, clients = server.stop(), bots.finish()

        self.assertGreater(min(relay.lost.values()), 0)
        self.assertEqual((host["joined"], host["dropped"], host["resumed"]), (BOTS, 0, 0), server)
        self.assertEqual((clients["ready"], clients["dropped"]), (BOTS, 0), bots)
        self.assertGreater(clients["delta"], 0)
        before_comparing()
        self.assert_dumps_agree()

    def assert_dumps_agree(self):
        for build in (OLD, NEW):
            self.output(build, "replicate-client", "compare", self.folder / "host", self.folder / "bots")
        # `compare` checks what a bot holds, and cannot know what it should hold.
        replicas = [json.loads(line) for line in (self.folder / "bots").read_text().splitlines()]
        for name in ("GameInfo", "Modifications", "PlayerController", "Thing"):
            holders = {replica["bot"] for replica in replicas if replica["type"] == f"cubes.{name}"}
            self.assertEqual(len(holders), BOTS, name)

    def test_an_old_client_plays_the_old_module_on_a_new_server(self):
        server = self.serve(NEW, "--game", OLD.cubes_module)
        self.play(server, OLD)
        self.assertIn(f"is running {OLD.cubes_module}", server.err)

    def test_a_new_client_plays_on_an_old_server(self):
        self.play(self.serve(OLD), NEW, "--schema", OLD.cubes_schema)

    def test_a_new_client_finds_the_schema_of_an_old_servers_cubes_by_itself(self):
        self.play(self.serve(OLD), NEW)

    def test_an_old_client_plays_on_a_new_server_with_threads_and_no_encryption(self):
        self.play(self.serve(NEW, "--game", OLD.cubes_module, "--plain", "--threads", 2), OLD, "--plain")

    def test_a_new_client_plays_on_an_old_server_with_threads_and_no_encryption(self):
        self.play(self.serve(OLD, "--plain", "--threads", 2), NEW, "--schema", OLD.cubes_schema, "--plain")

    def test_an_old_client_plays_todays_cubes_or_is_told_that_its_schema_has_changed(self):
        server = self.serve(NEW)
        if OLD.cubes_schema.read_text() != NEW.cubes_schema.read_text():
            visitor = self.launch(OLD, "replicate-client", "watch", address_of(server))
            if visitor.wait_for(r"\bready\b|cannot join").group() == "cannot join":
                return self.assert_fails(visitor, 1, "schema")
            server.kill()
            server = self.serve(NEW)
        self.play(server, OLD)

    def undo_the_patch_in_the_hosts_dump(self):
        """Leaves what a client without the patch should hold. Such a client takes the wolf for a sheep."""
        objects = [json.loads(line) for line in (self.folder / "host").read_text().splitlines()]
        older = [each for each in objects if each["type"] != "cubes.Almanac"]
        self.assertEqual(len(older), len(objects) - 1)
        things = [each for each in older if each["type"] == "cubes.Thing"]
        self.assertGreater(max(thing["fields"].pop("age") for thing in things), 0)
        [wolf] = [thing for thing in things if thing["fields"]["species"] == "Wolf"]
        wolf["fields"]["species"] = "Sheep"
        (self.folder / "host").write_text("".join(json.dumps(each) + "\n" for each in older))
        replicas = [json.loads(line) for line in (self.folder / "bots").read_text().splitlines()]
        self.assertEqual(sum(replica["id"] == wolf["id"] for replica in replicas), BOTS)

    def test_an_old_client_plays_cubes_that_has_gained_a_field_a_table_and_an_enum_value(self):
        server = self.serve(NEW, "--game", PATCHED_CUBES, "--accept-schema", OLD.cubes_schema)
        self.play(server, OLD, before_comparing=self.undo_the_patch_in_the_hosts_dump)

    def test_an_old_client_is_told_to_update_if_the_patched_server_does_not_accept_it(self):
        server = self.serve(NEW, "--game", PATCHED_CUBES)
        self.assert_fails(self.launch(OLD, "replicate-client", "watch", address_of(server)), 1, "update (it|the game)")


class Files(TwoBuilds):
    def settings(self, build, config):
        printed = self.output(build, "replicate-server", "--config", config, "--print-config")
        return re.findall(r"^([\w-]+) = (.*?) +# ", printed, re.MULTILINE)

    def assert_served_with(self, config, public_key, signing_key):
        """Today's server reads the config as the release does, and admits the release's client with its keys."""
        self.assertEqual(self.settings(NEW, config), self.settings(OLD, config))
        # The config's own arguments are for another game.
        server = self.launch(NEW, "replicate-server", "--config", config, "--game", OLD.cubes_module, "--", "--seed", 1)
        for signer in (OLD, NEW):
            token = self.output(signer, "replicate-server", "token", "--signing-key", signing_key, "--audience", "port")
            client = self.launch(OLD, "replicate-client", "watch", address_of(server), "--json",
                                 "--server-key", public_key, "--token", token.strip())
            client.wait_for(r"\bready\b")
            self.assertEqual(client.stop()["ready"], 1)
        self.assertEqual(self.launch(OLD, "replicate-client", "watch", address_of(server)).wait(), 1)
        self.assertEqual(server.finish(signal.SIGINT)["joined"], 2)

    def test_keys_and_a_config_that_the_old_server_wrote_open(self):
        key, public_key, signing_key, config = (self.folder / name for name in ("key", "pub", "signing", "a.ini"))
        public_key.write_text(self.output(OLD, "replicate-server", "keygen", key))
        self.output(OLD, "replicate-server", "token", "--make-keys", signing_key)
        config.write_text(self.output(
            OLD, "replicate-server", "--print-config", "--listen", "127.0.0.1:0", "--key", key, "--json",
            "--token-key", f"{signing_key}.pub", "--token-audience", "port", "--max-clients", 3, "--grace", 2.5,
            "--http-host", "one.example", "--http-host", "two.example", "--", "--motto", "it's a café # 1"))
        self.assertEqual(len(self.settings(NEW, config)), 10)
        self.assert_served_with(config, public_key, signing_key)

    def test_the_frozen_keys_and_config_open(self):
        self.assert_served_with(FROZEN / "server.ini", FROZEN / "server.pub", FROZEN / "token.key")

    def test_a_film_that_the_old_release_recorded_plays(self):
        film = self.folder / "old.film"
        live = self.launch(OLD, "lockstep", "--json", "--ticks", 90, "--film", film).finish()
        replay = self.launch(NEW, "lockstep", "--json", "--play", film).finish()
        self.assertEqual((replay["tick"], replay["hash"], replay["cut_short"]), (90, live["hash"], False))

    def test_the_frozen_film_plays(self):
        # Release 1.0's film is of a game that only the film tests have, so those replay it.
        self.assertRegex(self.output(NEW, "film_test", folder="test/bin"), r"PASSED +\] [1-9]")


class Rings(TwoBuilds):
    def test_old_and_new_players_finish_a_match_with_one_hash_whoever_gathers(self):
        for first, second in ((OLD, NEW), (NEW, OLD)):
            options = ("--json", "--key", "sesame")
            gatherer = self.launch(first, "lockstep", *options, "--gather", 2, "--listen", "127.0.0.1:0", "--ticks", 45)
            joiner = self.launch(second, "lockstep", *options, "--join", address_of(gatherer))
            outcomes = [(totals["tick"], totals["players"], totals["hash"])
                        for totals in (gatherer.finish(), joiner.finish())]
            self.assertEqual(outcomes, [(45, 2, outcomes[0][2])] * 2)
