"""What the page shows while the server is gone, and when another takes its place."""

from browser import Browser
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

# Notes every negative figure that a panel ever shows, however briefly.
NOTE_NEGATIVES = """
window.negatives = [];
new MutationObserver(() => {
  for (const cell of document.querySelectorAll("#totals dd, #clients td, #costs td, #costs-rate")) {
    if (/^[-−]\\d/.test(cell.textContent)) negatives.push(cell.textContent);
  }
}).observe(document.body, {subtree: true, childList: true, characterData: true});
"""
CLIENT_DATA = "#client-who, #client-figures, #client-owned, #staleness, #why, #why-figures, #costs tr, #costs-total"


class Restarts(Browser):
    def test_no_panel_shows_the_data_of_another_client_object_or_run(self):
        self.serve()
        self.start_client("bots", self.server, "--count", 2)
        first, second = (client["id"] for client in self.wait_for_clients(2))
        self.open()
        self.page.execute_script(NOTE_NEGATIVES)
        self.see("#browser-list", r"\d")
        self.pick_client(first)
        self.click("#client-owned button", "^Player$")
        for selector in CLIENT_DATA.split(", "):
            self.see(selector, r"\w")
        self.see("#clients td:last-child", "B/s")

        self.server.kill()
        self.see("#state", "Gone")
        self.see("#why-verdict", f"client {first}$")
        self.click("#clients td:first-child", f"^{second}$")
        self.see("#client-name", f"^{second}$")
        self.assertEqual(self.texts(CLIENT_DATA), [])
        self.see("#client-hint", "does not answer")
        self.shoot("gone-other")
        self.enter("#search-id", "77")
        self.see("#object-title", r"^\s*77$")
        self.assertEqual(self.texts("#fields > div, #object-locate"), [])
        self.find("#object-clear").click()
        Select(self.find("#browser-type")).select_by_visible_text("Thing")
        self.assertEqual(self.texts("#browser-list button"), [])

        self.block("clients", "objects", "map", "costs")
        self.serve_again()
        self.see("#state", "Running")
        self.assertEqual(self.texts(f"#clients tr, #browser-list button, #object, {CLIENT_DATA}"), [])
        self.block()
        self.restart_quickly()
        self.assert_clean(expected="409|503|ERR_")

    def restart_quickly(self):
        """The new run has a client with the same id and smaller totals, within the span that rates are taken over."""
        self.start_client("bots", self.server)
        self.see("#clients td:last-child", "kB/s")
        self.wait_for_polls("clients", 4)
        self.serve_again("--pause-at", 0)
        self.start_client("watch", self.server)
        self.see("#state", "Paused")
        self.see("#clients td:last-child", "B/s")
        self.wait_for_polls("clients")
        self.assertEqual(self.page.execute_script("return negatives"), [])

    def test_polling_goes_on_behind_the_token_dialog(self):
        self.serve(*self.require_token("a-token-of-sixteen-or-more"))
        self.open()
        self.see("#token-dialog", "needs its token")
        self.find("#token").send_keys(Keys.ESCAPE)
        self.wait_for_polls("status")
        self.assertEqual(self.texts("#token-dialog"), [])
        self.find("#unlock").click()
        self.find("#token").send_keys("half typed")
        self.wait_for_polls("status")
        self.server.kill()
        self.see("#token-dialog", "does not answer")
        self.see("#state", "Gone")
        self.assertEqual(self.page.switch_to.active_element.get_property("value"), "half typed")
        self.serve_again()
        self.see("#state", "Running")
        self.assertEqual(self.texts("#token-dialog, #notice"), [])
        self.assert_clean(expected="401|503|ERR_")
