"""The keyboard's focus stays with the thing that it is on, and is never dropped."""

from browser import Browser
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys


class Focus(Browser):
    def focus(self, selector, pattern=""):
        self.page.execute_script("arguments[0].focus()", self.pick(selector, pattern))

    def press(self, *keys):
        ActionChains(self.page).send_keys(*keys).perform()

    def expect(self, selector, pattern=""):
        self.pick(f"{selector}:focus", pattern)

    def test_the_focus_survives_refreshes_picks_and_dialogs(self):
        self.serve()
        self.start_client("bots", self.server, "--count", 40)
        self.wait_for_clients(40)
        self.open()
        self.follow_a_client()
        self.pick_close_and_kick()
        self.follow_objects()
        self.follow_the_bandwidth()
        self.outlast_the_server()
        self.assert_clean(expected="404|409|503|ERR_")

    def follow_a_client(self):
        self.focus("#clients tr", r"^2\s")
        self.press(Keys.TAB)
        self.api("kick?client=1", "POST")
        self.see("#clients tr:first-child", r"^2\s")
        self.expect("#clients tr", r"^3\s")

        # Reversing the order moves the row far from those that were drawn, and the table scrolls with it.
        self.page.execute_script("document.querySelector('#clients-head button').click()")
        self.see("#clients tr:last-child", r"^2\s")
        self.expect("#clients tr", r"^3\s")
        row, table = self.find("#clients tr:focus").rect, self.find("#clients-scroll").rect
        self.assertTrue(table["y"] < row["y"] < table["y"] + table["height"], (row, table))
        self.page.execute_script("arguments[0].scrollTop = 0", self.find("#clients-scroll"))
        self.see("#clients tr:first-child", r"^40\s")
        self.wait_for_polls("clients")
        self.expect("#clients tr", r"^3\s")
        self.press(Keys.TAB)
        self.expect("#clients tr", r"^2\s")
        self.page.execute_script("document.querySelector('#clients-head button').click()")

    def pick_close_and_kick(self):
        self.press(Keys.TAB, Keys.ENTER)
        self.see("#client-name", "^3$")
        self.expect("#clients tr", r"^3\s")
        self.focus("#client-clear")
        self.press(Keys.ENTER)
        self.expect("#clients tr", r"^3\s")
        self.press(Keys.ENTER)
        self.focus("#kick")
        self.press(Keys.ENTER)
        self.expect("#kick-reason")
        self.press(Keys.ESCAPE)
        self.expect("#kick")
        self.press(Keys.ENTER, Keys.ENTER)
        self.see("#client-hint", "Client 3 was kicked")
        self.until("the row to go", lambda: "3" not in self.texts("#clients td:first-child"))
        self.expect("#clients tr", r"^[24]\s")

        # The picked client leaves while the focus is in its panel.
        self.pick_client(5)
        self.focus("#client-locate")
        self.api("kick?client=5", "POST")
        self.see("#client-hint", "has left")
        self.expect("#clients tr")

    def follow_objects(self):
        self.api("pause", "POST")
        self.wait_for_polls("objects")
        name = self.see("#browser-list button:nth-child(4) code", r"\d+").group()
        self.focus("#browser-list button", f"^{name}")
        self.press(Keys.ENTER)
        self.expect("#object-title", f"^Player {name}$")
        self.focus("#object-clear")
        self.press(Keys.ENTER)
        self.expect("#browser-list button", f"^{name}")

        # Objects that were listed before it go.
        owner = self.see("#browser-list button:first-child span", r"client (\d+)").group(1)
        kept = next(item["id"] for item in self.objects_of("cubes.Player")[::-1] if item["owner"] != owner)
        self.focus("#browser-list button", f"^{kept}")
        self.api(f"kick?client={owner}", "POST")
        self.until("its players to go", lambda: f"client {owner}" not in self.texts("#browser-list span"))
        self.expect("#browser-list button", f"^{kept}")

        self.press(Keys.ENTER)
        self.focus("#fields button", r"^\d+$")
        self.press(Keys.ENTER)
        self.expect("#object-title", "^PlayerController")
        self.api("resume", "POST")

    def follow_the_bandwidth(self):
        self.focus("#costs tr[tabindex]", r"^Thing\s")
        self.page.execute_script("arguments[0].click()", self.pick("#costs tr[tabindex]", r"^Player\s"))
        self.press(Keys.ENTER)
        self.wait_for_polls("costs")
        self.expect("#costs tr[aria-expanded=true]", r"^Thing\s")
        # The table is emptied, and filled again for one client.
        self.page.execute_script("arguments[0].querySelector('tr').dispatchEvent(new UIEvent('click'))",
                                 self.find("#clients"))
        self.see("#costs-scope", r"client \d")
        self.expect("#costs tr", r"^Thing\s")

    def outlast_the_server(self):
        self.focus("#pause", "^Pause$")
        self.press(Keys.ENTER)
        self.expect("#pause", "^Resume$")
        self.server.kill()
        self.expect("#state", "Gone")
        self.serve_again()
        self.expect("#pause", "^Pause$")
        self.focus("#types input")
        self.serve_again("--pause-at", 0)
        self.see("#state", "Paused")
        self.expect("#types input")
