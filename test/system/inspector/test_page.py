"""The inspector's page, as a person uses it. Each test is one launch of the browser."""

import json
import math
import re

from browser import Browser
from harness import SOURCE
from inspected import JOURNAL, JOURNAL_SCHEMA, MEADOW, MEADOW_SCHEMA, REALM, UNSEEN
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

NAME = "<img src=x><b>Ann</b>"
USER = '<b>"\\é</b>'


class Cubes(Browser):
    def test_a_programmer_finds_the_bytes_and_the_reasons(self):
        self.serve(*self.require_token("open+sesame/0123456789=="))
        self.named = self.start_client("bots", self.server, "--hello", json.dumps({"name": NAME}))
        self.client = self.wait_for_clients(1)[0]["id"]
        self.start_client("bots", self.server, "--count", 11, "--loss", 0.1, "--latency", 100)
        self.open()
        self.give_the_token()
        self.pause()
        self.pick_a_client_and_its_player()
        self.ask_why()
        self.resume()
        self.read_the_bandwidth()
        self.kick()
        self.assert_clean(expected="401|404")
        self.lose_the_server()
        self.find_another_with_users()
        self.assert_clean(expected="ERR_|503")

    def give_the_token(self):
        self.see("#token-dialog", "needs its token")
        self.enter("#token", "wrong ключ")
        self.see("#token-problem", "refused")
        self.shoot("token")
        self.enter("#token", f" {self.token} ")
        self.see("#state", "Running")
        self.page.refresh()
        self.see("#state", "Running")
        self.page.execute_script("sessionStorage.clear()")
        self.page.get("data:,")
        self.page.get(f"{self.origin}/#token={self.token}")
        self.see("#totals", "^12 / 64$")
        self.assertEqual(self.page.current_url, f"{self.origin}/")
        self.see("#phases", r"receive\s+\d[\s\S]*send\s+\d")
        self.shoot("start")

    def pick_a_client_and_its_player(self):
        self.click("#clients td:first-child", f"^{self.client}$")
        self.see("#staleness", r"Up to date\s+[1-9]")
        self.click("#client-owned button", "^Player$")
        self.see("#why-verdict", f"^Relevant to client {self.client}$")
        self.see("#why-figures", r"Last sent\s+(this tick|.+ ago)\s+Confirmed\s+(this tick|.+ ago)")
        self.see("#fields dd", f'^"{NAME}"$')
        self.assertEqual(self.texts("main img, main b"), [])
        self.click("#fields button", r"^\d+$")
        self.see("#object-type", "^PlayerController$")

    def read_the_bandwidth(self):
        self.see("#costs-scope", f"client {self.client}")
        self.click("#costs td:first-child", "^Thing$")
        self.see("#costs .part", r"^at\s+[\d.,]+\s+[\d.]+ bit\s+[1-9][\d.]* k?B/s$")
        self.check_the_total()
        self.find("#costs-in").click()
        self.see("#costs td:first-child", "^Move ?input$")
        self.check_the_total()
        self.find("#costs-out").click()

    def check_the_total(self):
        self.see("#costs-total", r"^Total\s+[1-9]")
        *rows, total = (float(number) * (1000 if unit == "kB/s" else 1) for number, unit in
                        map(str.split, self.texts("#costs tr:not(.part) td:last-child, #costs-rate")))
        self.assertAlmostEqual(sum(rows), total, delta=total * 0.011)  # Each is rounded to three digits.

    def pause(self):
        self.until("a player", lambda: self.map(f"client={self.client}")[0]["viewpoints"])
        self.click("#pause", "Pause")
        self.see("#state", "Paused")
        self.assertTrue(self.api("status")["paused"])

    def ask_why(self):
        _, points = self.map(f"client={self.client}")

        def room(name):
            return min(math.dist(points[name][:2], point[:2]) for other, point in points.items() if other != name)

        unseen = max((name for name, point in points.items() if point[3] == UNSEEN), key=room)
        self.enter("#search-id", unseen)
        self.see("#object-id", f"^{unseen}$")
        self.see("#why-verdict", f"^Not relevant to client {self.client}$")
        self.see("#why-sentence", "radius")

        # The search has put it in the middle of the map.
        self.find("#object-clear").click()
        Select(self.find("#browser-type")).select_by_visible_text("GameInfo (no position)")
        self.click("#browser-list button", f"^{self.objects_of('cubes.GameInfo')[0]['id']}$")
        self.see("#fields", r"seed\s+1")
        self.find("#map").click()
        self.see("#object-id", f"^{unseen}$")

        self.enter("#search-id", "twelve")
        self.see("#object-problem", "whole number")
        self.enter("#search-id", "18446744073709551615")
        self.see("#object-problem", "no object 18446744073709551615")
        for box in self.page.find_elements("css selector", "#types input"):
            box.click()
        self.see("#staleness", r"Up to date\s+0")

    def resume(self):
        self.click("#pause", "Resume")
        self.see("#state", "Running")
        self.assertFalse(self.api("status")["paused"])

    def kick(self):
        self.find("#kick").click()
        self.find("#kick-cancel").click()
        self.assertEqual(self.api("status")["clients"], 12)
        self.find("#kick").click()
        self.shoot("kick")
        self.enter("#kick-reason", "<i>1+1 & more</i>")
        self.see("#client-hint", f"Client {self.client} was kicked")
        self.named.wait_for(r"<i>1\+1 & more</i>")
        self.see("#totals", "^11 / 64$")

    def lose_the_server(self):
        self.server.stop()
        self.see("#notice", "The server is gone")
        self.assertFalse(self.find("#pause").is_enabled())
        self.shoot("gone")

    def find_another_with_users(self):
        server_options, client_options = self.admit_user(USER)
        self.serve_again(*server_options)
        self.see("#state", "Running")
        self.see("#clients-empty", "Nobody")
        self.start_client("watch", self.server, *client_options)
        self.click("#clients td:nth-child(2)", f"^{re.escape(USER)}$")
        self.see("#client-who", f"^{re.escape(USER)} · ")
        self.assertEqual(self.texts("main img, main b"), [])


class Journal(Browser):
    def test_any_part_of_a_long_vector_can_be_read(self):
        self.serve(*JOURNAL, "--", 1_000_000)
        self.open()
        self.click("#browser-list button", r"\d")
        samples, notes = (f"#fields .paged:nth-child({place})" for place in (2, 3))
        self.see(samples, r"^0–49 of 1,000,000$[\s\S]*^49\nindex\s49,")
        self.see("#fields dd", r"^cells\s\[0, 1, .*, 78, 79]$")
        self.find(f"{samples} button:last-child").click()
        self.see(samples, r"^50–99 of 1,000,000$[\s\S]*^99\nindex\s99,")
        self.enter(f"{samples} input", "765432")
        self.see(samples, r"^765432\nindex\s765432,")
        self.find(f"{samples} button").click()
        self.see(samples, r"^765,382–765,431 of")
        self.enter(f"{notes} input", "5000")
        self.see(notes, r'^119–119 of 120$[\s\S]*^"<b>note 119</b>"$')
        self.see(samples, r"^765,382–765,431 of")
        self.assertEqual(self.texts("main b"), [])
        self.shoot("vector")

        self.assertEqual(self.texts("#fields-again"), [])
        self.start_client("watch", self.server, *JOURNAL_SCHEMA)
        self.see(samples, r"^150–199 of 200$")
        self.see("#fields-again", "Too large")
        self.enter("#fields .paged:nth-child(4) input", "2")
        self.see("#fields .paged:nth-child(4)", r'^2–2 of 3$[\s\S]*^"cccc')
        self.assert_clean(expected="^$")


class Realm(Browser):
    def test_nested_values_can_be_read_and_their_references_followed(self):
        self.serve(*REALM, "--", 60_000)
        carver, hoarder, seeker = (hero["id"] for hero in self.objects_of("realm.Hero"))
        self.open()
        self.click("#browser-list button", f"^{hoarder}")
        self.see("#fields", r'^title\n"<b>Hoarder</b>"$')
        self.see("#fields", r"^shape\nRod\s\{length\s9, notches\s\[1, 2]}$")
        self.see("#fields", r'^tags\n\["rich", "slow"]$')
        self.see("#fields", r'"the end"')
        self.see("#fields .paged dt", r"^price\s*owner$")
        self.see("#object-locate", ".")
        self.see("#fields .vector", r'^0–49 of 60,000$[\s\S]*"item 49"')
        self.shoot("nested")

        self.enter("#fields .paged input", "60")
        self.see("#fields .vector", r"^60–61 of 60,000$[\s\S]*^0–49 of 120$")
        self.enter("#fields .paged .paged input", "119")
        self.see("#fields .vector .vector", r"^119–119 of 120$")
        self.shoot("nested-pages")
        self.enter("#fields .paged input", "59999")
        self.see("#fields .vector", r'^59,999–59,999 of 60,000$[\s\S]*"<i>rune</i>"')
        self.assertEqual(self.texts("main b, #fields i"), [])
        self.click("#fields .vector .link", f"^{carver}$")
        self.see("#fields", r'^body\nnone$[\s\S]*"Carver"')
        self.assertEqual(self.texts("#object-locate"), [])

        self.enter("#search-id", seeker)
        for text in ("the last", "chore"):
            self.see("#fields .vector", "^1 not read$")
            self.assertNotIn(text, self.texts("#fields")[0])
            self.find("#fields .vector button:last-child").click()
            self.see("#fields", f'"{text}"')
        self.assert_clean(expected="^$")


class Meadow(Browser):
    def test_the_page_copes_with_100000_objects_and_1000_clients(self):
        self.serve(*MEADOW, "--plain")
        self.start_client("bots", self.server, *MEADOW_SCHEMA, "--plain", "--count", 1000)
        last = max(int(client["id"]) for client in self.wait_for_clients(1000))
        self.open()
        self.see("#map-count", r"^grid cells.* [\d,]{6} of 101,000 objects drawn")
        self.see("#clients td:first-child", "^1$")
        self.assertLess(len(self.texts("#clients tr")), 30)
        self.page.execute_script("arguments[0].scrollTop = 1e6", self.find("#clients-scroll"))
        self.click("#clients td:first-child", f"^{last}$")
        self.see("#staleness", r"Up to date\s+[1-9]")
        self.shoot("meadow")

        self.page.execute_script("arguments[0].scrollTop = 0", self.find("#clients-scroll"))
        self.click("#clients-head button", "Sees")
        most = max(client["relevant"] for client in self.api("clients")["clients"])
        self.assertAlmostEqual(int(self.see("#clients tr:first-child td:nth-child(6)", r"\d+").group()), most, delta=3)
        self.enter("#clients-filter", "77")
        self.assertEqual(self.texts("#clients td:first-child"), ["77"])

        self.find("#client-locate").click()
        self.see("#map-count", r"^grid cells of [\d.]+$")
        self.find("#map").click()
        self.see("#object-type", "Walker")
        self.shoot("meadow-near")
        before = float(self.see("#map-cursor", r"x (\S+),").group(1))
        drag = ActionChains(self.page).drag_and_drop_by_offset(self.find("#map"), 100, 0)
        drag.move_by_offset(-100, 0).perform()
        self.until("a pan", lambda: float(self.see("#map-cursor", r"x (\S+),").group(1)) < before - 30)
        self.find("#fit").click()
        self.see("#map-count", "of 101,000 objects")

        self.enter("#search-id", self.objects_of("meadow.Weather")[0]["id"])
        self.see("#fields dd", f"^{2**64 - 1}$")
        self.assert_clean(expected="^$")


class OlderSchemas(Browser):
    def test_an_operator_finds_the_clients_of_each_schema(self):
        older = self.folder / "older.fbs"
        older.write_text((SOURCE / "examples/cubes/cubes.fbs").read_text().replace(", Gem }", " }"))
        self.serve("--accept-schema", older)
        self.start_client("bots", self.server, "--count", 2, "--schema", older)
        self.start_client("bots", self.server, "--count", 3)
        self.wait_for_clients(5)
        # The module itself accepts the schema of Cubes' first release.
        _, released, short = (schema["fingerprint"][:8] for schema in self.api("status")["schemas"])
        self.open()
        self.see("#schemas button", f"^current: 3\n{released}: 0\n{short}: 2$")
        self.shoot("older-schemas")
        self.click("#schemas button", short)
        self.until("two rows", lambda: len(self.texts("#clients tr")) == 2)
        self.see("#clients td:nth-child(2)", "^older · .*\nolder · ")
        self.pick_client(self.texts("#clients td:first-child")[0])
        self.see("#client-rest", f"older schema {short}")
        self.shoot("older-client")
        self.assert_clean(expected="^$")
