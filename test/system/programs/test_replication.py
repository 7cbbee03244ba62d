"""A server and its clients, over loopback UDP."""

import random
import re
import signal

from harness import EndToEnd, address_of, read_dump, wait_for_accepted

READY = r"\bready\b"


class Replication(EndToEnd):
    def test_bots_on_a_lossy_link_see_deltas_resyncs_acceptances_and_refusals(self):
        server = self.start_server()
        bots = self.start_client("bots", server, "--count", 8, "--loss", 0.25, "--latency", 100)
        bots.wait_for("8 ready")
        wait_for_accepted(bots, 40)
        host = server.stop()
        clients = bots.finish()

        self.assertEqual((host["joined"], clients["ready"], clients["dropped"]), (8, 8, 0))
        for figure in ("full", "delta", "resyncs", "accepted", "refused"):
            self.assertGreater(clients[figure], 0, figure)
            self.assertGreater(host[figure], 0, figure)

    def test_a_server_with_threads_gives_its_bots_the_hosts_state_and_keeps_its_port(self):
        host_dump, bots_dump = self.folder / "host", self.folder / "bots"
        server = self.start_server("--threads", 3, "--pause-at", 60, "--dump", host_dump)
        bots = self.start_client("bots", server, "--count", 12, "--dump", bots_dump)
        bots.wait_for("12 ready")
        rival = self.start("replicate-server", "--threads", 3, "--listen", address_of(server))
        self.assert_fails(rival, 1, "in use")
        server.wait_for(r"paused from tick(.|\n)*tick \d+: 12 clients")
        self.assertEqual(server.stop()["dropped"], 0)
        self.assertEqual(bots.finish()["dropped"], 0)
        compare = self.start("replicate-client", "compare", host_dump, bots_dump)
        self.assertEqual(compare.wait(), 0, compare)

    def test_clients_of_several_addresses_share_one_world_and_one_key(self):
        for threads in (1, 2):
            server = self.start_server("--listen", "127.0.0.2:0", "--threads", threads, "--max-clients", 2)
            server.wait_for("only this machine can join")
            addresses = re.findall(r"listening on (\S+)", server.err)
            self.assertEqual([address.partition(":")[0] for address in addresses], ["127.0.0.1", "127.0.0.2"])
            key = server.wait_for(r"x25519-public:\w+").group()
            for address in addresses:
                self.start("replicate-client", "watch", address, "--server-key", key).wait_for(READY)
            self.assert_fails(self.start_client("watch", server), 1, "full")
            self.assertEqual(server.stop()["joined"], 2)

    def test_one_address_that_cannot_be_had_fails_the_start(self):
        _, busy = self.hold_socket()
        for address, status in ((busy, 1), ("127.0.0.1:seven", 2)):
            server = self.start("replicate-server", "--listen", "127.0.0.1:0", "--listen", address)
            self.assert_fails(server, status, address)

    def test_a_late_joiner_gets_the_level_as_others_modified_it(self):
        host_dump, late_dump = self.folder / "host", self.folder / "late"
        server = self.start_server("--dump", host_dump)
        watcher = self.start_client("watch", server)
        watcher.wait_for(READY)
        bots = self.start_client("bots", server, "--count", 8)
        watcher.wait_for(r"changed.*Modifications")
        bots.stop()

        late = self.start_client("watch", server, "--loss", 0.1, "--dump", late_dump)
        late.wait_for(READY)
        server.stop()
        late.finish()
        [modifications] = read_dump(host_dump, "cubes.Modifications")
        self.assertTrue(modifications["entries"])
        self.assertEqual(read_dump(late_dump, "cubes.Modifications"), [modifications])

    def test_the_games_arguments_choose_the_seed_and_modify_the_level(self):
        dump = self.folder / "client"
        server = self.start_server("--", "--seed", 77, "--modifications", 5000)
        watch = self.start_client("watch", server, "--dump", dump)
        watch.wait_for(READY)
        watch.stop()
        self.assertEqual(read_dump(dump, "cubes.GameInfo"), [{"seed": 77}])
        [modifications] = read_dump(dump, "cubes.Modifications")
        self.assertEqual(len({tuple(entry["cell"].values()) for entry in modifications["entries"]}), 5000)

    def test_bots_play_on_while_junk_arrives(self):
        server = self.start_server()
        bots = self.start_client("bots", server, "--count", 4)
        bots.wait_for("4 ready")
        sender, _ = self.hold_socket()
        host, port = address_of(server).split(":")
        junk = random.Random(1)
        accepted = 0
        for _ in range(3):
            for size in (0, 1, 2, 3, 4, 8, 12, 48, 52, 200, 1400, 4096, 9000) * 8:
                sender.sendto(junk.randbytes(size), (host, int(port)))
            accepted = wait_for_accepted(bots, accepted + 1)

        totals = server.stop()
        self.assertEqual((totals["joined"], totals["dropped"]), (4, 0))
        self.assertEqual(bots.finish()["dropped"], 0)

    def test_a_signal_stops_the_server_cleanly_and_its_clients_with_it(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number.name):
                dump = self.folder / number.name
                server = self.start_server("--dump", dump)
                watch = self.start_client("watch", server)
                watch.wait_for(READY)
                self.assertEqual(server.finish(number)["joined"], 1)
                self.assertEqual(len(read_dump(dump, "cubes.GameInfo")), 1)
                self.assertEqual(watch.finish()["dropped"], 0)

    def test_a_signal_makes_a_client_leave_and_free_its_place(self):
        server = self.start_server("--max-clients", 1)
        for command, number in (("watch", signal.SIGINT), ("bots", signal.SIGTERM)):
            client = self.start_client(command, server)
            client.wait_for(READY if command == "watch" else "1 ready")
            self.assertEqual(client.finish(number)["ready"], 1)
        totals = server.stop()
        self.assertEqual((totals["joined"], totals["dropped"]), (2, 0))
