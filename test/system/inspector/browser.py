"""Headless Chromium on the inspector's page. With REPLICATE_SHOTS set to a folder, screenshots are saved there."""

import json
import os
import re
import shutil
import time

from harness import PATIENCE
from inspected import Inspected
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

FLAGS = ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
         "disable-component-update", "disable-sync", "disable-dev-shm-usage", "no-proxy-server")


class Browser(Inspected):
    def open(self, fragment=""):
        programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
        self.assertNotIn(None, programs, "chromium and chromedriver must be on the PATH; ./dev test installs them")
        options = webdriver.ChromeOptions()
        options.binary_location = programs[0]
        for flag in (*FLAGS, *(["no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.page = webdriver.Chrome(service=Service(programs[1]), options=options)
        self.addCleanup(self.page.quit)
        self.requests = []
        self.resize(1280, 800)
        self.page.get(f"{self.origin}/{fragment}")

    def until(self, what, check):
        """Goes on waiting when the server has ended, since the page outlives it."""
        deadline = time.monotonic() + PATIENCE
        while not (result := check()):
            self.assertLess(time.monotonic(), deadline, f"never saw {what} from {self.server}")
            time.sleep(0.05)
        return result

    def block(self, *paths):
        """From now on the page's requests for these paths under /api/ fail, and no others."""
        self.page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": [f"*/api/{path}*" for path in paths]})

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def shoot(self, name):
        if folder := os.environ.get("REPLICATE_SHOTS"):
            self.page.save_screenshot(f"{folder}/{name}.png")

    def find(self, selector):
        return self.page.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The texts of the visible elements that match, all read at one moment."""
        return self.page.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
            ".map(e => e.innerText)", selector)

    def see(self, selector, pattern):
        try:
            return self.until(pattern, lambda: re.search(pattern, "\n".join(self.texts(selector)), re.MULTILINE))
        except AssertionError:
            self.shoot("failure")
            self.fail(f"{selector} shows {self.texts(selector)}, not {pattern}: {self.page.get_log('browser')}")

    def click(self, selector, pattern):
        """Clicks the first element that matches both the selector and the pattern."""
        self.pick(selector, pattern).click()

    def pick(self, selector, pattern):
        """The first element that matches both, found in one call because rows come and go."""
        return self.until(f"{pattern} in {selector}", lambda: self.page.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".find(e => e.checkVisibility() && new RegExp(arguments[1]).test(e.innerText))", selector, pattern))

    def pick_client(self, client):
        self.click("#clients td:first-child", f"^{client}$")
        self.see("#client-figures", "Round trip")

    def enter(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text, Keys.ENTER)

    def asked(self, part=""):
        """The address of each request so far that has this part."""
        events = [json.loads(entry["message"])["message"] for entry in self.page.get_log("performance")]
        self.requests += [event["params"]["request"]["url"] for event in events
                          if event["method"] == "Network.requestWillBeSent"]
        return [url for url in self.requests if part in url]

    def wait_for_polls(self, path, count=2):
        """Returns once the page has asked for this that many more times."""
        before = len(self.asked(f"/api/{path}"))
        self.until(f"requests for {path}", lambda: len(self.asked(f"/api/{path}")) >= before + count)

    def assert_clean(self, expected):
        """No request has left the origin, and the console holds only the failed API requests that are `expected`."""
        urls = self.asked()
        self.assertIn(f"{self.origin}/api/status", urls)
        self.assertEqual([url for url in urls if not url.startswith((f"{self.origin}/", "data:"))], [])
        excused = rf"{re.escape(self.origin)}/api/\S+ - Failed to load resource: .*({expected})"
        self.assertEqual([line for line in self.page.get_log("browser") if not re.match(excused, line["message"])], [])
