"""Another platform's programs play Cubes with this machine's, over encrypted UDP on loopback."""

from harness import address_of, read_dump, wait_for_accepted
from target import OnTarget
from web import ON_LOOPBACK, ask, http_port

BOTS = 3


class Udp(OnTarget):
    def assert_bots_end_with_the_hosts_world(self, start_server, start_client):
        host_dump, bots_dump = self.folder / "host", self.folder / "bots"
        server = start_server("bin/replicate-server", "--listen", "127.0.0.1:0", "--json", "--dump", host_dump,
                              *ON_LOOPBACK)
        bots = start_client("bin/replicate-client", "bots", address_of(server), "--json", "--count", BOTS,
                            "--dump", bots_dump)
        bots.wait_for(f"{BOTS} ready")
        wait_for_accepted(bots, 10)
        ask(http_port(server), "/api/pause", {"X-Replicate": "1"}, "POST")
        reports = bots.err.count("connected")
        bots.wait_until("three seconds of the pause", lambda: bots.err.count("connected") > reports + 3)
        totals = server.stop()
        self.assertEqual((totals["joined"], totals["dropped"], bots.finish()["dropped"]), (BOTS, 0, 0))
        self.assertGreaterEqual(len(read_dump(host_dump, "cubes.Player")), BOTS)
        compare = self.start("replicate-client", "compare", host_dump, bots_dump)
        self.assertEqual(compare.wait(), 0, compare)

    def test_its_clients_play_on_this_machines_server(self):
        self.assert_bots_end_with_the_hosts_world(self.start_here, self.start_on_target)

    def test_this_machines_clients_play_on_its_server(self):
        self.assert_bots_end_with_the_hosts_world(self.start_on_target, self.start_here)
