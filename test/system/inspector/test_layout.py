"""The page fits a phone, a tablet, a laptop and a desktop."""

import signal

from browser import Browser

SIZES = ((320, 640), (390, 844), (768, 1024), (900, 700), (1152, 720), (1260, 720), (1440, 900))
USER = "someone.with.a.rather.long.name@accounts.example.com"

# The text that lies partly outside the window, or is cut off at the side by a box around it. Users' names may be cut.
CUT_OFF = """
const cut = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
while (texts.nextNode()) {
  const text = texts.currentNode, parent = text.parentElement;
  if (!text.data.trim() || !parent.checkVisibility() || parent.matches("#clients td:nth-child(2)")) continue;
  range.selectNode(text);
  const { left, right } = range.getBoundingClientRect();
  for (let box = parent; box; box = box.parentElement) {
    const edges = box.getBoundingClientRect();
    const clips = getComputedStyle(box).overflowX !== "visible" || !box.parentElement;
    if (clips && (left < edges.left - 1 || right > edges.right + 1)) cut.push(text.data);
    if (box.matches("dialog")) break;
  }
}
return cut;
"""
OVERLAPS = """
const panels = [...document.querySelectorAll("#top, section")].map((box) => [box.id, box.getBoundingClientRect()]);
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
return panels.filter(([id, a]) => panels.some(([other, b]) => id !== other && overlap(a, b))).map(([id]) => id);
"""


class Layout(Browser):
    def check(self, name, *dialogs):
        for width, height in SIZES:
            with self.subTest(name, width=width):
                self.resize(width, height)
                self.page.execute_async_script("scrollTo(0, 0); requestAnimationFrame(() => setTimeout(arguments[0]))")
                self.shoot(f"{name}-{width}")
                self.assertLessEqual(self.page.execute_script("return document.documentElement.scrollWidth"), width)
                self.assertEqual(self.page.execute_script(CUT_OFF), [])
                self.assertEqual(self.page.execute_script(OVERLAPS), [])
                for box in (self.find(dialog).rect for dialog in dialogs):
                    self.assertTrue(0 < box["x"] < width - box["width"] and 0 < box["y"] < height - box["height"], box)

    def test_nothing_is_cut_off_at_any_width(self):
        server_options, client_options = self.admit_user(USER)
        self.serve(*self.require_token("a-token-of-sixteen-or-more"), *server_options, "--drain", 600,
                   "--", "--modifications", 2000)
        self.start_client("bots", self.server, *client_options, "--loss", 0.1, "--latency", 100)
        client = self.wait_for_clients(1)[0]["id"]
        self.open()
        self.see("#token-dialog", "needs its token")
        self.check("token", "#token-dialog")
        self.enter("#token", self.token)
        self.pick_client(client)
        self.click("#client-owned button", "^Player$")
        self.click("#costs td:first-child", "^Thing$")
        self.see("#why-figures", "Priority")
        self.see("#clients td:last-child", "B/s")
        self.check("picked")
        self.enter("#search-id", self.objects_of("cubes.Modifications")[0]["id"])
        self.see("#fields .vector", " of 2,")
        self.click("#pause", "^Pause$")
        self.server.signal(signal.SIGTERM)
        self.see("#state", "Draining · Paused")
        self.find("#kick").click()
        self.check("kick", "#kick-dialog")
        backdrop = self.page.execute_script(
            "return getComputedStyle(arguments[0], '::backdrop').backgroundColor", self.find("#kick-dialog"))
        self.assertLess(float(backdrop.strip(")").split(",")[3]), 0.4)
        self.assert_clean(expected="401")
