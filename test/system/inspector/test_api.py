"""The inspector's endpoints, without a browser."""

import math
import time

from harness import BIN, SOURCE
from inspected import JOURNAL, JOURNAL_SCHEMA, MEADOW, MEADOW_SCHEMA, REALM, UNSEEN, Inspected


class Cubes(Inspected):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_every_file_of_the_page_is_built_in_unchanged(self):
        for file in (SOURCE / "server/inspector/page").iterdir():
            self.assertEqual(self.ask("/" + file.name.replace("index.html", "")), (200, file.read_bytes()), file)

    def test_bad_input_is_refused_with_its_cause(self):
        self.start_client("watch", self.server)
        client = self.wait_for_clients(1)[0]["id"]
        thing = self.type_named("cubes.Thing")["id"]
        cases = [
            ("object", 400, "id is missing"),
            *((f"object?id={text}", 400, "id must be") for text in ("", "-1", "1.5", "1x", "%00", "%ff", 2**64)),
            *((f"object?id={number}", 404, f"no object {number}") for number in (0, 2**64 - 1)),
            ("objects", 400, "type is missing"),
            *((f"objects?type={number}", 404, "no object type")
              for number in (0, 7, 2**32 + thing, self.type_named("cubes.Fire")["id"])),
            (f"objects?type={thing}&skip=-1", 400, "skip must be"),
            *((f"map?box={text}", 400, "box must be")
              for text in ("", ",,,", "0,0,1", "0,0,1,1,", "0,0,1,nan", "0,0,inf,1", "0,0,1e99,1", "2,0,1,1")),
            ("map?plane=yz", 400, "plane must be"),
            ("map?keep=me", 400, "keep must be"),
            ("client?client=0", 404, "no client 0"),
            ("costs?client=999", 404, "no client 999"),
            ("pause?run=", 400, "run must be"),
            ("kick", 400, "client is missing"),
            ("kick?client=999", 404, "no client 999"),
            (f"kick?client={client}&reason={'x' * 201}", 400, "at most 200 bytes"),
        ]
        for path, status, cause in cases:
            with self.subTest(path):
                answer = self.ask(f"/api/{path}", "POST" if path.startswith(("kick", "pause")) else "GET")
                self.assertEqual(answer[0], status, answer)
                self.assertIn(cause, answer[1].decode())
        for path in (f"kick?client={client}", "pause", "resume"):
            self.assertEqual(self.ask(f"/api/{path}")[0], 405)
        self.assertEqual(self.api(f"objects?type={thing}&skip={2**64 - 1}")["objects"], [])
        self.assertEqual(self.map("client=999")[0]["viewpoints"], [])
        self.assertEqual(self.wait_for_clients(1)[0]["id"], client)
        self.server.stop()

    def test_the_map_and_the_reasons_agree_on_what_a_client_sees(self):
        self.start_client("bots", self.server)
        client = self.wait_for_clients(1)[0]["id"]
        self.until("a viewpoint", lambda: self.map(f"client={client}")[0]["viewpoints"])
        self.api("pause", "POST")
        paused_at = self.api("status")["tick"]
        self.until("the view to settle", lambda: self.api("status")["tick"] > paused_at + 10)
        head, points = self.map(f"client={client}")
        for seen in (True, False):
            name, (x, y, _, _) = next(item for item in points.items() if (item[1][3] != UNSEEN) == seen)
            reply = self.api(f"object?id={name}&client={client}")
            self.assertEqual(reply["why"]["relevant"], seen)
            self.assertAlmostEqual(reply["fields"]["at"]["x"], x, delta=2**-8)  # Fields are rounded to their step.
            distance = min(math.dist((x, y), (eye["x"], eye["y"])) for eye in head["viewpoints"])
            self.assertAlmostEqual(reply["why"]["distance"], distance, places=2)
        inside = {name for name, (x, y, _, _) in points.items() if 10 <= x <= 60 and 70 <= y <= 120}
        self.assertTrue(inside)
        self.assertEqual(set(self.map("box=10,70,60,120")[1]), inside)

    def test_bytes_are_metered_only_while_somebody_asks(self):
        self.start_client("bots", self.server)
        self.assertFalse(self.api("status")["metering"])
        thing = self.type_named("cubes.Thing")["id"]
        self.until("a field's bits", lambda: [
            cost for cost in self.api("costs")["costs"] if cost["type"] == thing and cost["field"] == 0])
        first = self.api("costs")["since_ms"]
        self.until("the meter to stop", lambda: time.sleep(0.5) or not self.api("status")["metering"])
        again = self.api("costs")
        self.assertGreater(again["since_ms"], first)
        self.assertEqual(again["costs"], [])

    def test_a_kicked_client_is_told_a_clean_reason(self):
        for given, told in (("", "kicked by the operator"), ("caf%C3%A9%0A%FF", "café ?")):
            watcher = self.start_client("watch", self.server)
            self.api(f"kick?client={self.wait_for_clients(1)[0]['id']}&reason={given}", "POST")
            watcher.wait()
            self.assertIn(told, watcher.out + watcher.err)
            self.until("it to go", lambda: not self.api("clients")["clients"])

    def test_a_request_for_another_run_is_refused_and_one_for_none_is_served(self):
        earlier = self.api("status")["run"]
        self.serve_again()
        self.start_client("watch", self.server)
        client = self.wait_for_clients(1)[0]["id"]
        run = self.api("status")["run"]
        thing = self.objects_of("cubes.Thing")[0]["id"]
        reads = ("status?", "schema?", "clients?", f"client?client={client}&", f"object?id={thing}&", "costs?", "map?",
                 f"objects?type={self.type_named('cubes.Thing')['id']}&")
        for path in reads:
            statuses = [self.ask(f"/api/{path}{query}")[0] for query in (f"run={earlier}", f"run={run}", "")]
            self.assertEqual(statuses, [409, 200, 200], path)

        for path, paused in (("pause", True), ("resume", False)):
            self.assertEqual(self.ask(f"/api/{path}?run={earlier}", "POST")[0], 409)
            self.assertEqual(self.api("status")["paused"], not paused)
            self.assertEqual(self.api(f"{path}?run={run}", "POST"), {"paused": paused})
        status, body = self.ask(f"/api/kick?client={client}&run={earlier}", "POST")
        self.assertEqual(status, 409)
        self.assertIn("restarted", body.decode())
        self.assertEqual(self.api(f"kick?client={client}&run={run}&reason=second", "POST"), {"kicked": client})
        self.server.wait_for("kicked client .*second")
        self.assertEqual(self.server.err.count("the inspector kicked"), 1)


class Journal(Inspected):
    def read(self, query=""):
        return self.api(f"object?id={self.objects_of('journal.Journal')[0]['id']}&{query}")

    def test_the_pages_of_a_vector_are_the_parts_of_the_whole(self):
        self.serve(*JOURNAL, "--", 1000)
        whole = self.read()["fields"]
        self.assertEqual([sample["index"] for sample in whole["samples"]], list(range(1000)))
        self.assertEqual(self.read(f"elements={2**64 - 1}")["fields"], whole)
        for skip in (0, 1, 993, 999, 1000, 2**64 - 1):
            reply = self.read(f"elements=7&skip.samples={skip}&skip.notes=20")
            cut = {"samples": whole["samples"][skip:skip + 7], "notes": whole["notes"][20:27]}
            self.assertEqual(reply["fields"], {**whole, **cut})
            self.assertEqual(reply["vectors"]["samples"], {"length": 1000, "skip": min(skip, 1000), "limit": 7})
        for query in ("elements=0", "elements=-1", "elements=5&skip.notes=x"):
            self.assertEqual(self.ask(f"/api/object?id={reply['id']}&{query}")[0], 400, query)
        self.assertEqual(self.read()["fields"], whole)

    def test_a_page_is_small_however_long_the_vector_or_large_its_elements(self):
        self.serve(*JOURNAL, "--", 1_000_000)
        reply = self.read("elements=50&skip.samples=999990")
        self.assertEqual([sample["index"] for sample in reply["fields"]["samples"]], list(range(999_990, 1_000_000)))
        self.assertLess(reply["fields_size"], 3000)
        self.start_client("watch", self.server, *JOURNAL_SCHEMA)
        self.until("the chapters", lambda: self.read("elements=50")["fields"]["chapters"])
        reply = self.read("elements=50&skip.chapters=1")
        self.assertEqual(reply["vectors"]["chapters"], {"length": 3, "skip": 1, "limit": 1})
        self.assertEqual(reply["fields"]["chapters"], ["b" * 60_000])


class Realm(Inspected):
    def read(self, query=""):
        return self.api(f"object?id={self.objects_of('realm.Hero')[1]['id']}&{query}")

    def test_the_pages_of_nested_lists_and_maps_are_the_parts_of_the_whole(self):
        self.serve(*REALM, "--", 55)
        whole = self.read()["fields"]
        items = whole["bag"]["items"]
        self.assertEqual([item["uid"] for item in items], list(range(55)))
        self.assertEqual(self.read("elements=55")["fields"], whole)
        for skip in (0, 50, 55):
            reply = self.read(f"elements=7&skip.bag.items={skip}")
            self.assertEqual(reply["fields"], {**whole, "bag": {**whole["bag"], "items": items[skip:skip + 7]}})
            self.assertEqual(reply["vectors"]["bag.items"], {"length": 55, "skip": skip, "limit": 7})
        reply = self.read("elements=7&skip.bag.items=3&skip.bag.items[4].runes=1")
        self.assertEqual([len(item["runes"]) for item in reply["fields"]["bag"]["items"]], [2, 1, 2, 2, 2, 2, 2])
        self.assertEqual([path for path in reply["vectors"] if "[" in path], ["bag.items[4].runes"])

    def test_a_page_is_small_however_much_its_entries_hold(self):
        self.serve(*REALM, "--", 60_000)
        self.assertLess(self.read("elements=50&skip.bag.items=59950")["fields_size"], 20_000)
        reply = self.read("elements=50&skip.bag.items=60")
        self.assertLess(reply["fields_size"], 270_000)
        self.assertEqual(reply["vectors"]["bag.items"], {"length": 60_000, "skip": 60, "limit": 2})
        self.assertLess(reply["vectors"]["bag.items[61].runes"]["limit"], 50)
        reply = self.read("elements=50&skip.bag.items=60&skip.bag.items[61].runes=0")
        self.assertEqual(len(reply["fields"]["bag"]["items"][1]["runes"]), 50)

    def test_the_schema_tells_of_positions_references_and_audiences_at_any_depth(self):
        self.serve(*REALM)
        hero, layouts = self.type_named("realm.Hero"), self.api("schema")["layouts"]
        self.assertEqual(hero["position"], ["body.at.x", "body.at.y"])
        outer = layouts[hero["layout"]]
        self.assertEqual((outer["references"], outer["audiences"]), (["bag.keeper"], {"body.doubt": "host"}))
        item = layouts[outer["elements"]["bag.items"]]
        self.assertEqual(item["audiences"], {"price": "owner", "seed": "host"})
        self.assertEqual(layouts[item["elements"]["runes"]]["references"], ["carver"])
        quest = outer["elements"]["quest.errands"]
        self.assertEqual(layouts[quest]["elements"], {"next": quest, "errands": quest})


class Demo(Inspected):
    def test_the_demo_runs_its_course_while_the_inspector_has_it_paused(self):
        demo = self.start(SOURCE / "examples/cubes/demo.sh", BIN, "--headless", "--seconds", 8)
        self.origin = demo.wait_for(r"in the inspector: (http://127\.0\.0\.1:\d+)").group(1)
        self.api("pause", "POST")
        demo.wait_for("The world is paused")
        self.assertGreaterEqual(self.api("status")["tick"], 240)
        self.assertEqual(demo.wait(), 0, demo)


class Meadow(Inspected):
    def test_a_thinned_map_is_steady_and_keeps_what_matters(self):
        self.serve(*MEADOW)
        self.start_client("bots", self.server, *MEADOW_SCHEMA, "--count", 5)
        client = self.wait_for_clients(5)[0]["id"]
        self.api("pause", "POST")
        head, points = self.map("plane=xz")
        self.assertEqual(head["total"], 100_005)
        self.assertAlmostEqual(len(points), 20_000, delta=1000)
        self.assertEqual(set(self.map("plane=xz")[1]), set(points))
        self.assertLessEqual({walker["id"] for walker in self.objects_of("meadow.Walker")}, set(points))

        left_out = next(grass["id"] for grass in self.objects_of("meadow.Grass") if grass["id"] not in points)
        _, points = self.map(f"plane=xz&client={client}&keep={left_out}")
        self.assertAlmostEqual(points[left_out][1], self.api(f"object?id={left_out}")["fields"]["at"]["z"], delta=0.01)
        seen = sum(point[3] != UNSEEN for point in points.values())
        self.assertEqual(seen + 1, self.api(f"client?client={client}")["client"]["relevant"])  # With the weather.
        head, points = self.map("plane=xz&box=0,0,400,400")
        self.assertEqual(len(points), head["total"])
        self.assertAlmostEqual(len(points), 1000, delta=150)
