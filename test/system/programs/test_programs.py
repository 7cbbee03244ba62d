"""The server and the client tool with games other than Cubes, and with modules and files that are wrong."""

import json
import os
import re
import signal
from pathlib import Path

from harness import SOURCE, EndToEnd, address_of, read_dump, wait_for_accepted

MODULES = Path(os.environ["REPLICATE_TEST_MODULES"])
MESSAGE_GAME = ("--game", MODULES / "message_game.so")
LIFECYCLE_GAME = ("--game", MODULES / "lifecycle_game.so")
ITS_CLIENT = ("--schema", SOURCE / "test/unit/values/values.fbs", "--build-id", "post")


class Modules(EndToEnd):
    def test_a_module_that_cannot_run_is_refused_with_the_cause(self):
        for path, pattern in (
            (MODULES / "faulty_foreign.so", "is not a game module"),
            (MODULES / "faulty_future.so", "module version 2, and this server needs 1"),
            (MODULES / "faulty_incomplete.so", "incomplete"),
            (MODULES / "faulty_mistuned.so", "bad config: a host's tick_rate must be from 1 to 1,000"),
            (MODULES / "faulty_unbound.so", "rep_from_a_later_library"),
            (Path(__file__), "cannot load the game module .*test_programs.py"),
            (self.folder, "not a file"),
        ):
            with self.subTest(path.name):
                self.assert_fails(self.start("replicate-server", "--listen", "127.0.0.1:0", "--game", path), 1, pattern)

    def test_a_step_that_throws_closes_the_server_and_tells_its_clients(self):
        server = self.start_server(*MESSAGE_GAME, "--", "throw")
        bots = self.start_client("bots", server, *ITS_CLIENT)
        self.assertEqual(server.wait(), 1, server)
        self.assertEqual(server.err.splitlines()[-1], "replicate-server: the game's step failed: a parcel exploded")
        self.assertEqual(bots.finish()["dropped"], 0)


class Running(EndToEnd):
    def join(self, server):
        bots = self.start_client("bots", server, *ITS_CLIENT)
        wait_for_accepted(bots, 1)
        return bots

    def test_a_drain_refuses_joins_and_lets_the_players_play_until_the_last_leaves(self):
        server = self.start_server(*LIFECYCLE_GAME, "--drain", 3600)
        bots = self.join(server)
        server.signal(signal.SIGTERM)
        server.wait_for("last round")
        self.assert_fails(self.start_client("watch", server, *ITS_CLIENT), 1, "the server is shutting down")
        wait_for_accepted(bots, wait_for_accepted(bots, 1) + 5)
        bots.stop()
        self.assertEqual(server.finish()["joined"], 1)

    def test_a_drain_ends_on_time_or_on_an_interrupt_and_tells_the_clients_why(self):
        for seconds, second_signal in ((0.5, None), (3600, signal.SIGINT)):
            with self.subTest(seconds):
                server = self.start_server(*LIFECYCLE_GAME, "--drain", seconds)
                bots = self.join(server)
                server.signal(signal.SIGTERM)
                server.wait_for("draining")
                server.finish(second_signal)
                self.assertEqual(bots.finish()["dropped"], 0)
                self.assertIn("the server is shutting down", bots.err)

    def test_a_server_can_wait_for_its_first_client_and_stop_after_its_last(self):
        server = self.start_server(*LIFECYCLE_GAME, "--stop-when-empty", 0)
        self.join(server).stop()
        self.assertEqual(server.finish()["joined"], 1)

    def test_a_game_can_end_its_server(self):
        server = self.start_server(*LIFECYCLE_GAME, "--", "finish")
        self.start_client("watch", server, *ITS_CLIENT).wait_for("the match is over")
        self.assertEqual(server.finish()["joined"], 1)

    def test_ticks_that_overrun_are_reported_and_skipped_while_clients_are_served(self):
        server = self.start_server(*LIFECYCLE_GAME, "--", "slow")
        self.join(server)
        server.wait_for(r"warning: tick \d+ overran: it took [\d.]+ ms of 10.0 \(receive .* game \d{2,}")
        server.wait_for(r"fell behind: \d+ ticks overran and [1-9]\d* were skipped")
        totals = server.stop()
        self.assertEqual(totals["overruns"], totals["ticks"])
        self.assertLess(server.err.count("overran"), totals["ticks"] / 10)

    def test_arguments_reach_the_game_as_they_were_given(self):
        words = ["two words", "", "it's \"so\"", "C:\\maps", "--", "--plain=no"]
        server = self.start_server(*LIFECYCLE_GAME, "--", *words)
        self.assertEqual(re.findall("argument <(.*)>", server.err), words)

    def test_every_line_of_a_json_log_is_json(self):
        odd = 'a"b\\c\x1b\udcff\u00e9'
        server = self.start_server(*LIFECYCLE_GAME, "--log-format", "JSON", "--plain", "--", odd)
        server.stop()
        lines = [json.loads(line) for line in server.err.splitlines()]
        self.assertEqual(lines[0]["message"], 'argument <a"b\\c??\u00e9>')
        self.assertEqual({line["level"] for line in lines} - {"info"}, {"warning"})
        self.assertRegex(lines[0]["time"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")

        failed = self.start("replicate-server", "--log-format", "json", "--game", self.folder / "absent.so")
        self.assertEqual(failed.wait(), 1)
        self.assertEqual(json.loads(failed.err)["level"], "error")


class Bots(EndToEnd):
    def test_they_send_valid_and_varied_values_of_every_kind(self):
        server = self.start_server(*MESSAGE_GAME)
        bots = self.start_client("bots", server, "--count", 8, *ITS_CLIENT)
        wait_for_accepted(bots, 60)
        self.assertEqual(server.stop()["dropped"], 0)
        bots.finish()

        self.assertNotIn("warning", bots.err)
        parcels = [json.loads(text) for text in re.findall(r" parcel (.*)", server.err)]
        for field in parcels[0]:
            self.assertGreater(len({json.dumps(parcel[field]) for parcel in parcels}), 1, field)
        near = [parcel for parcel in parcels if abs(parcel["at"]["x"] - 5) <= 2 and abs(parcel["at"]["y"] + 5) <= 2]
        self.assertGreater(len(near), len(parcels) / 4)

    def test_a_dump_holds_what_each_could_see_before_the_server_closed(self):
        host_dump, bots_dump = self.folder / "host", self.folder / "bots"
        server = self.start_server(*MESSAGE_GAME, "--dump", host_dump)
        bots = self.start_client("bots", server, "--count", 2, "--dump", bots_dump, *ITS_CLIENT)
        bots.wait_for("2 ready . each: 3 objects")
        server.stop()
        bots.finish()

        chests = read_dump(bots_dump, "values.Chest")
        self.assertCountEqual([chest.get("gold") for chest in chests], [20, 20, None, None, None, None])
        self.assertFalse(any("secret" in chest for chest in chests))
        self.assertEqual([chest["secret"] for chest in read_dump(host_dump, "values.Chest")], [7, 7, 7])
        self.assertEqual(self.start("replicate-client", "compare", host_dump, bots_dump).wait(), 0)

    def test_some_play_on_when_others_are_turned_away(self):
        server = self.start_server(*MESSAGE_GAME, "--max-clients", 2)
        bots = self.start_client("bots", server, "--count", 3, *ITS_CLIENT)
        wait_for_accepted(bots, 1)
        server.stop()
        self.assertEqual(bots.wait(), 1, bots)
        self.assertRegex(bots.err.splitlines()[-1], "1 of 3 bots .*full")
        self.assertEqual(json.loads(bots.out)["ready"], 2)

    def test_a_given_hello_reaches_the_game(self):
        dump = self.folder / "host"
        server = self.start_server("--dump", dump)
        wait_for_accepted(self.start_client("bots", server, "--hello", '{"name":"Ada"}'), 2)
        server.stop()
        self.assertEqual({player["name"] for player in read_dump(dump, "cubes.Player")}, {"Ada"})


class Compare(EndToEnd):
    HOST = '{"id":"1","type":"A","fields":{"x":1.5,"hidden":2}}\n{"id":"2","type":"B","fields":{}}\n'

    def compare(self, client):
        (self.folder / "host").write_text(self.HOST)
        (self.folder / "client").write_text(client)
        return self.start("replicate-client", "compare", self.folder / "host", self.folder / "client")

    def test_a_client_may_hold_fewer_objects_and_fields(self):
        process = self.compare('{"id":"1","type":"A","fields":{"x":1.5},"bot":3}\r\n\n')
        self.assertEqual((process.wait(), process.out), (0, "mismatches: 0\n"))

    def test_each_wrong_replica_counts_once(self):
        process = self.compare(
            '{"id":"1","type":"A","fields":{"x":2,"hidden":3}}\n{"id":"2","type":"A","fields":{}}\n'
            '{"id":"2","type":"B","fields":{"y":0}}\n{"id":"3","type":"B","fields":{}}\n'
        )
        self.assertEqual((process.wait(), process.out.splitlines()[-1]), (1, "mismatches: 4"))

    def test_a_client_may_lack_fields_at_any_depth_but_not_entries(self):
        def dump(fields):
            deep = '{"next":' * 100 + "null" + "}" * 100
            return f'{{"id":"1","type":"A","fields":{{"deep":{deep},{fields}}}}}\n'

        self.HOST = dump('"bag":{"items":[{"uid":1,"seed":5},{"uid":2,"seed":5}]},"shape":{"Ball":{}}')
        for fields, difference in (
            ('"bag":{"items":[{"uid":1},{"uid":2}]}', "mismatches: 0"),
            ('"bag":{"items":[{"uid":1},{"uid":3}]}', "A 1: bag.items[1].uid is 3, and on the host 2"),
            ('"bag":{"items":[{"uid":1}]}', "A 1: bag.items has 1 elements, and on the host 2"),
            ('"shape":{"Rod":{}}', "A 1: the host has no field shape.Rod"),
            ('"shape":null', 'A 1: shape is null, and on the host {"Ball":{}}'),
        ):
            process = self.compare(dump(fields))
            process.wait()
            self.assertEqual(process.out.splitlines()[0], difference)

    def test_a_dump_that_is_empty_cut_short_or_missing_fails(self):
        self.assert_fails(self.compare(""), 1, "no objects")
        self.assert_fails(self.compare(self.HOST[:-5]), 1, "client:2: expected")
        self.assert_fails(self.start("replicate-client", "compare", self.folder / "absent", "x"), 1, "absent")


class Options(EndToEnd):
    def test_a_bad_value_is_wrong_usage(self):
        _, address = self.hold_socket()
        server = ("replicate-server", "--listen", "127.0.0.1:0")
        bots = ("replicate-client", "bots", address)
        for command, pattern in (
            ((*server, "--max-clients", "-1"), "--max-clients needs a whole number from 1"),
            ((*server, "--seconds", "nan"), "--seconds needs a number"),
            ((*server, "--seconds", "1", "--seconds", "2"), "more than once"),
            ((*server, "game.so"), "unexpected argument 'game.so'"),
            (("replicate-server", "--listen", "127.0.0.1:99999"), "99999"),
            ((*bots, "--loss", "10"), "--loss needs a number from 0 to 1"),
            ((*bots, "--hello", '{"nom":"Ada"}'), 'no field "nom"; it has name'),
            (("replicate-client", "watch", "127.0.0.1:99999"), "99999"),
            (("replicate-client", "watch"), "ADDR:PORT is missing"),
            (("replicate-client", "wacth"), "unknown command"),
        ):
            with self.subTest(command):
                self.assert_fails(self.start(*command), 2, pattern)

    def test_a_dump_that_cannot_be_written_fails_before_the_run(self):
        dump = self.folder / "absent" / "dump"
        self.assert_fails(self.start("replicate-server", "--listen", "127.0.0.1:0", "--dump", dump), 1, "absent")

    def test_a_run_that_ends_before_any_answer_fails(self):
        _, address = self.hold_socket()
        self.assert_fails(self.start("replicate-client", "bots", address, "--seconds", 0.2), 1, re.escape(address))

    def test_watch_prints_fields_whole_whatever_their_strings_hold(self):
        watch = self.start("replicate-client", "watch", address_of(self.start_server(*MESSAGE_GAME)), *ITS_CLIENT)
        line = watch.wait_for(r'appeared values.Chest \d+ (.*"label":"a.*)\n').group(1)
        self.assertEqual(json.loads(line), {"at": {"x": 0, "y": 0}, "label": 'a",}', "heights": [], "names": []})
