"""Kick, Pause and Resume act once, on the run that the operator saw, and report no more than is known."""

import re
import signal

from browser import Browser
from inspected import JOURNAL, JOURNAL_SCHEMA
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

USER = "<b>Ann</b>"


class Controls(Browser):
    def join(self, *options):
        """The newest client's row in the API."""
        count = len(self.api("clients")["clients"])
        self.start_client("watch", self.server, *options)
        return self.wait_for_clients(count + 1)[-1]

    def open_kick(self, client):
        self.pick_client(client["id"])
        self.find("#kick").click()
        self.see("#kick-title", f"client {client['id']}")

    def click_at(self, point, count):
        """The first or second click of a double click."""
        for kind in ("mousePressed", "mouseReleased"):
            self.page.execute_cdp_cmd(
                "Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": count, **point})

    def middle_of(self, selector):
        box = self.find(selector).rect
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def test_a_control_never_reaches_another_run(self):
        server_options, client_options = self.admit_user(USER)
        self.serve(*server_options)
        client = self.join(*client_options)
        self.open()
        self.open_kick(client)
        self.see("#kick-who", rf"^User\s+{USER}\s+Address\s+{re.escape(client['address'])}$")
        self.serve_again()
        self.assertEqual(self.join()["id"], client["id"])
        self.see("#kick-problem", "has restarted")
        self.find("#kick-confirm").click()
        self.find("#kick-reason").send_keys(Keys.ENTER)
        self.find("#kick-cancel").click()
        self.assertEqual(self.asked("/api/kick"), [])

        # The page is kept from learning of the next restart, so only the server can refuse.
        self.open_kick(client)
        self.page.execute_script("Object.defineProperty(document, 'hidden', {value: true})")
        self.serve_again()
        self.join()
        self.find("#kick-confirm").click()
        self.see("#kick-problem", "^Not kicked: the server has restarted")
        self.find("#kick-cancel").click()
        self.page.execute_script("arguments[0].disabled = false", self.find("#pause"))
        self.find("#pause").click()
        self.see("#outcomes", "^Not paused: the server has restarted")
        self.assertFalse(self.api("status")["paused"])
        self.assertNotIn("kicked", self.server.err)

    def test_a_kick_that_a_stuck_game_turned_away_never_happens(self):
        stuck = self.folder / "stuck"
        self.serve(*JOURNAL, "--", 1, stuck)
        client = self.join(*JOURNAL_SCHEMA)
        self.open()
        self.open_kick(client)
        stuck.touch()
        self.until("the game to stick", lambda: self.ask("/healthz")[0] == 503)
        self.find("#kick-confirm").click()
        self.see("#kick-problem", "^Not kicked: the server is not ticking")
        self.see("#state", "Not answering")
        stuck.unlink()
        self.see("#state", "Running")
        self.wait_for_polls("status")
        self.assertNotIn("kicked", self.server.err)

    def test_a_control_is_sent_once_and_is_pending_or_unknown_without_an_answer(self):
        self.serve("--drain", 600)
        clients = [self.join() for _ in range(4)]
        self.open()
        self.double_click(clients[0])
        self.stall(clients[1])
        self.lose_the_answers(clients[2])
        self.drain_while_paused()
        self.end_while_pending(clients[3])
        self.assert_clean(expected="404|409|503|ERR_")

    def double_click(self, client):
        self.open_kick(client)
        ActionChains(self.page).double_click(self.find("#kick-confirm")).perform()
        self.see("#client-hint", "was kicked")
        self.assertEqual(len(self.asked("/api/kick")), 1)

        # The second click comes when the first has already turned the button into Resume.
        point = self.middle_of("#pause")
        self.click_at(point, 1)
        self.see("#pause", "^Resume$")
        self.click_at(point, 2)
        held = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13, "autoRepeat": True}
        self.page.execute_cdp_cmd("Input.dispatchKeyEvent", held)
        self.wait_for_polls("status")
        self.assertEqual((len(self.asked("/api/pause")), self.asked("/api/resume")), (1, []))

    def stall(self, client):
        self.open_kick(client)
        self.server.signal(signal.SIGSTOP)
        self.find("#kick-confirm").click()
        self.see("#kick-problem", "^Pending: .* may still happen")
        self.find("#kick-confirm").click()
        self.find("#kick-reason").send_keys(Keys.ENTER)
        self.shoot("pending")
        self.click("#kick-cancel", "^Close$")
        self.see("#outcomes", f"^Pending: the request to kick client {client['id']} ")
        self.server.signal(signal.SIGCONT)
        self.see("#outcomes", f"^Client {client['id']} was kicked")
        self.assertEqual(len(self.asked("/api/kick")), 2)

        self.see("#state", "Paused")
        self.server.signal(signal.SIGSTOP)
        self.find("#pause").click()
        self.see("#outcomes", "^Pending: the request to resume the world")
        self.click("#pause", "^Resuming…$")
        self.server.signal(signal.SIGCONT)
        self.see("#state", "Running")
        self.assertEqual(len(self.asked("/api/resume")), 1)

    def lose_the_answers(self, client):
        """Each request seems to fail, and takes effect later."""
        self.block("kick", "pause")
        self.open_kick(client)
        self.find("#kick-confirm").click()
        self.see("#kick-problem", "^Unknown: ")
        self.click("#kick-cancel", "^Close$")
        self.click("#pause", "^Pause$")
        self.see("#outcomes", "^Unknown: the request to kick")
        self.see("#outcomes", "^Unknown: the request to pause")
        self.shoot("unknown")
        self.api(f"kick?client={client['id']}", "POST")
        self.see("#outcomes", f"^Client {client['id']} is no longer connected")
        self.api("pause", "POST")
        self.see("#outcomes", "^The world is paused")
        self.block()

    def drain_while_paused(self):
        self.server.signal(signal.SIGTERM)
        self.see("#state", "^Draining · Paused$")

    def end_while_pending(self, client):
        self.open_kick(client)
        self.server.signal(signal.SIGSTOP)
        self.find("#kick-confirm").click()
        self.see("#kick-problem", "^Pending: ")
        self.server.kill()
        self.see("#kick-problem", "^Unknown: ")
        self.serve_again()
        self.see("#kick-problem", "^The server restarted without answering")
