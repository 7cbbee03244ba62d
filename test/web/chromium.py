"""Headless Chromium for the tests in this folder. All tests of a process share one browser, and each gets a new tab.

With REPLICATE_SHOTS set to a folder, screenshots are saved there.
"""

import atexit
import functools
import http.server
import os
import re
import shutil
import threading
import time

from harness import PATIENCE, EndToEnd
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ("headless", "disable-gpu", "no-first-run", "disable-background-networking", "disable-component-update",
         "disable-sync", "disable-dev-shm-usage", "no-proxy-server")


@functools.cache
def browser(*flags):
    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert None not in programs, "chromium and chromedriver must be on the PATH; ./dev platforms web installs them"
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in (*FLAGS, *flags, *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    # ChromeDriver would spare a hidden tab what a player's browser does to it.
    options.add_experimental_option(
        "excludeSwitches", ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"])
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(programs[1]), options=options)
    atexit.register(driver.quit)
    driver.set_script_timeout(PATIENCE)
    return driver


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class InChromium(EndToEnd):
    flags: tuple[str, ...] = ()

    def setUp(self):
        super().setUp()
        self.page = browser(*self.flags)
        first = self.page.current_window_handle
        self.page.switch_to.new_window("tab")
        self.addCleanup(self.page.switch_to.window, first)
        self.addCleanup(self.page.close)
        self.page.get_log("browser")

    def serve(self, folder):
        """Serves a folder's files on loopback until the test ends, and returns their origin."""
        files = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=folder))
        threading.Thread(target=files.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(files.server_close)
        self.addCleanup(files.shutdown)
        return f"http://127.0.0.1:{files.server_port}"

    def evaluate(self, body, *arguments):
        """Runs the body of an async function in the page, and returns its result."""
        return self.page.execute_script(f"return (async () => {{ {body} }})()", *arguments)

    def until(self, what, check):
        deadline = time.monotonic() + PATIENCE
        while not (result := check()):
            if time.monotonic() > deadline:
                self.shoot("failure")
                self.fail(f"never saw {what}. The page says {self.text('body')!r}: {self.page.get_log('browser')}")
            time.sleep(0.05)
        return result

    def text(self, selector):
        """The texts of the visible elements that match, a line for each."""
        return self.page.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
            ".map(e => e.innerText).join('\\n')", selector)

    def see(self, selector, pattern):
        return self.until(f"{pattern} in {selector}", lambda: re.search(pattern, self.text(selector), re.MULTILINE))

    def resize(self, width, height, density=1, phone=False):
        size = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": phone}
        self.page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.page.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone, "maxTouchPoints": 5})

    def hide(self):
        """Puts another tab in front of the page, which then gets no animation frames."""
        other = self.page.execute_cdp_cmd("Target.createTarget", {"url": "about:blank"})
        self.addCleanup(self.page.execute_cdp_cmd, "Target.closeTarget", other)
        self.until("a hidden page", lambda: self.evaluate("return document.hidden"))

    def freeze(self):
        """Hides the page and stops its timers and tasks, as a phone does. `evaluate` waits until `reveal`."""
        self.hide()
        self.page.execute_cdp_cmd("Page.setWebLifecycleState", {"state": "frozen"})

    def reveal(self):
        self.page.execute_cdp_cmd("Page.setWebLifecycleState", {"state": "active"})
        self.page.execute_cdp_cmd("Page.bringToFront", {})
        self.until("a visible page", lambda: self.evaluate("return !document.hidden"))

    def shoot(self, name):
        if folder := os.environ.get("REPLICATE_SHOTS"):
            self.page.save_screenshot(f"{folder}/{name}.png")
