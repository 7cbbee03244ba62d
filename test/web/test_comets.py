"""Plays Comets in headless Chromium against a real server, and follows docs/web.md."""

import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

from comets import BUILD, TRUSTED_KEY, Comets, port_of
from cryptography.hazmat.primitives.asymmetric import ec
from harness import PATIENCE, SOURCE, address_of
from selenium.webdriver.common.by import By

ANY_TRANSPORT: tuple[dict[str, str], ...] = ({}, {"transport": "webtransport"}, {"transport": "websocket"})


def public_fields(fields):
    """An object's fields for everybody, to the precision of the wire."""
    kept = {name.replace("_", "").lower(): value for name, value in fields.items()}
    if "at" in kept:
        kept["at"] = [round(100 * kept["at"][axis]) for axis in "xy"]
    return {name: kept[name] for name in kept.keys() - {"velocity", "dashwait", "novawait", "drift", "age"}}


class WholeSession(Comets):
    def test_over_webtransport(self):
        self.play("WebTransport")

    def test_over_websocket(self):
        self.play("WebSocket")

    def play(self, transport):
        self.host()
        self.join(self.add_relay(), transport=transport.lower())
        self.see("#transport", transport)
        self.see("#round-trip", r"^\d+ ms$")
        self.see("#down", r"^(?!0\.0)[\d.]+ kB/s$")
        identity = self.in_game("return String([client.connection, me])")

        self.press("KeyE")
        self.see("#refusal", "Refused: no rival with stars is near")
        self.fly_without_corrections()

        self.start("comets-bots", address_of(self.server), "--count", 3)
        self.see("#scores", "Borrelly")
        self.move_during_a_cut()
        self.see("#reconnecting", "Reconnecting")
        self.relay.mend()
        self.until("the end of the message", lambda: not self.text("#reconnecting"))
        self.assertEqual(self.in_game("return String([client.connection, me])"), identity)
        self.assertEqual(self.in_game("return client.stats.transport"), transport.lower())
        self.fly_across()

        self.assert_holds_the_hosts_state()
        self.assertGreater(self.server.stop()["resumed"], 0)
        self.see("#error", "Disconnected")

    def fly_without_corrections(self):
        """A busy machine makes inputs late, and those are corrected. So this waits for one lap of a square with no
        correction. A movement function that differed from the host's would be corrected at every corner."""
        self.resize(40, 40)
        self.in_game("""
            let [steps, clean] = [0, 0];
            client.on("corrected", "Comet", () => (clean = 0));
            const side = () => ["KeyD", "KeyS", "KeyA", "KeyW"][Math.floor(steps / 8) % 4];
            const key = (type, code) => document.body.dispatchEvent(new KeyboardEvent(type, {bubbles: true, code}));
            await new Promise((done) => {
              const stop = client.on("step", ({replay}) => {
                if (replay) return;
                key("keyup", side());
                if (++clean > 32) return done(stop());
                if (++steps % 8 === 4) key("keydown", "Space");
                key("keydown", side());
              });
            });""")
        self.resize(320, 400)

    def move_during_a_cut(self):
        """The host cannot hear the key, so only prediction can move the comet."""
        code, sign = ("ArrowUp", -1) if self.place("latest")["y"] > 0 else ("ArrowDown", 1)
        self.relay.cut()
        self.key(code)
        self.until("a predicted move", lambda: sign * (self.place("shown")["y"] - self.place("latest")["y"]) > 3)
        self.key(code, down=False)

    def assert_holds_the_hosts_state(self):
        self.inspect("pause", "POST")
        self.until("the pause", lambda: self.in_game("return client.paused"))
        for name, fewest in (("Comet", 4), ("Star", 50), ("Round", 1)):
            wanted = {key: public_fields(fields) for key, fields in self.host_objects(name).items()}
            self.assertGreaterEqual(len(wanted), fewest)
            for timeline in ("latest", "shown"):
                self.until(f"{wanted} as {timeline}", lambda: self.replicas(timeline, name) == wanted)

    def replicas(self, timeline, name):
        pairs = self.in_game(f"return [...client.{timeline}('{name}')].map(([id, value]) => [String(id), value])")
        return {key: public_fields(fields) for key, fields in pairs}


class Links(Comets):
    def test_wss_plays_with_a_trusted_certificate(self):
        self.join(self.host(*self.certificate(TRUSTED_KEY), secure=True), transport="websocket")
        self.fly_across()

    def test_both_transports_play_over_ipv6(self):
        server = self.host(address="[::1]")
        for transport in ("webtransport", "websocket"):
            self.join(server, transport=transport)
            self.fly_across()
        self.assertEqual({client["address"][:6] for client in self.inspect("clients")["clients"]}, {"[::1]:"})

    def test_webtransport_is_the_first_choice(self):
        """A very busy machine can be slow enough for the fall-back, so the page may take several tries."""
        server = self.host()

        def chosen_transport():
            self.join(server)
            return self.see("#transport", r"\w+").group()

        self.until("WebTransport", lambda: chosen_transport() == "WebTransport")

    def test_blocked_udp_falls_back_to_websocket(self):
        self.host()
        server = self.add_relay(pass_udp=False)

        def datagrams_tried():
            self.join(server)
            return self.relay.dropped_datagrams

        # On a very busy machine the page may give up on discovery, and so never try UDP.
        self.until("a blocked datagram", datagrams_tried)
        self.see("#transport", "WebSocket")
        self.fly_across()

    def test_a_hidden_tab_plays_on_past_the_hosts_timeout(self):
        self.join(self.host("--timeout", 3))
        self.hide()
        tick = self.inspect("status")["tick"]
        self.until("state in the hidden tab", lambda: self.in_game("return client.tick") > tick + 4 * 30)
        self.reveal()
        self.fly_across()
        self.assertEqual(self.server.stop()["joined"], 1)

    def test_a_frozen_tab_resumes_when_it_wakes(self):
        for transport in ("webtransport", "websocket"):
            self.join(self.host("--timeout", 3), transport=transport)
            self.freeze()
            self.server.wait_for("connection 1 is away")
            self.reveal()
            self.fly_across()
            totals = self.server.stop()
            self.assertEqual(totals["joined"], 1)
            self.assertGreater(totals["resumed"], 0)


class Errors(Comets):
    def assert_error(self, pattern):
        self.see("#error", "Could not connect")
        self.assertRegex(self.text("#error-text"), pattern)

    def test_a_wrong_certificate(self):
        server = self.host(*self.certificate(ec.generate_private_key(ec.SECP256R1())), secure=True)
        for address in (server, server.replace("https", "wss"), f"webtransport://127.0.0.1:{self.udp_port}"):
            self.open(address)
            self.assert_error(r"127\.0\.0\.1.*certificate is not trusted")

    def test_a_blocked_origin(self):
        server = self.host("--origin", "https://example.com")
        for query in ANY_TRANSPORT:
            self.open(server, **query)
            self.assert_error(f"does not allow pages from the origin {self.origin}")

    def test_a_closed_port(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{closed.getsockname()[1]}"
            for query in ANY_TRANSPORT:
                self.open(f"http://{address}", **query)
                self.assert_error(rf"{address}.*the port is closed")

    def test_a_forced_transport_that_the_server_lacks(self):
        server = self.start_server("--game", BUILD / "lib/comets_game.so", "--listen", "ws://127.0.0.1:0")
        self.open(f"http://127.0.0.1:{port_of(server, 'ws')}", transport="webtransport")
        self.assert_error("There is no webtransport at")

    def test_an_unknown_transport(self):
        self.open(self.host(), transport="pigeon")
        self.assert_error('webtransport or websocket, not "pigeon"')


class Page(Comets):
    def touch(self, kind, *points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def centre(self, selector):
        box = self.page.find_element(By.CSS_SELECTOR, selector).rect
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def test_a_phone_flies_with_one_finger_and_presses_with_another(self):
        self.resize(320, 568, density=2, phone=True)
        self.join(self.host())
        self.assertEqual(self.evaluate("return [field.width, field.height, innerWidth]"), [640, 1136, 320])
        self.touch("touchStart", (100, 300))
        self.touch("touchMove", (100, 240))
        self.until("the comet at the top", lambda: self.host_place()["y"] < -10)
        self.touch("touchStart", (100, 240), self.centre("#nova"))
        self.see("#refusal", "Refused")
        self.touch("touchEnd")
        self.until("the comet at rest", lambda: self.in_game("return client.input('Comet', me).stick.y === 0"))

    def test_the_switches_add_lag_and_loss(self):
        self.join(self.host())
        for switch in ("lag", "loss"):
            self.page.find_element(By.ID, switch).click()
        self.see("#round-trip", r"^([2-9]\d\d|\d{4,}) ms")
        self.until("lost packets", lambda: self.in_game("return client.stats.loss > 0.02"))

    def test_a_name_stays_text_and_is_cut_at_a_whole_character(self):
        # A fall-back, which a busy machine can cause, would put a line in the log.
        self.join(self.host(), transport="websocket", name="<img src=x><b>Zoë</b>é☄")
        self.assertEqual(self.text("#scores bdi"), "<img src=x><b>Zoë</b>é")
        self.assertEqual(self.page.get_log("browser"), [])

    def test_a_round_ends_with_a_result_and_the_next_begins(self):
        self.join(self.host(round_seconds=2))
        self.see("#result", "number 1 of 1")
        self.until("the next round", lambda: not self.text("#result"))


class Instructions(Comets):
    def test_the_demo_serves_a_game_among_bots_and_leaves_no_process(self):
        demo = self.start(sys.executable, SOURCE / "examples/web/demo.py", BUILD)
        self.addCleanup(demo.wait)
        self.addCleanup(demo.signal, signal.SIGINT)
        self.page.get(demo.wait_for(r"Play at +(\S+)\n").group(1) + "?name=Ada")
        self.see("#scores .me", "Ada")
        self.until("a bot's score", lambda: re.search(r"[1-9]", self.text("#scores :not(.me) > b")))
        children = Path(f"/proc/{demo.pid}/task/{demo.pid}/children").read_text().split()
        demo.signal(signal.SIGINT)
        self.assertEqual(demo.wait(), 0, demo)
        self.assertRegex(demo.err.splitlines()[-1], "stopped after")
        self.assertEqual([Path("/proc", child).exists() for child in children], [False, False])
        self.see("#error", "Disconnected")

    def test_the_manual_leads_from_an_empty_folder_to_a_page_that_plays(self):
        # This checkout stands for ~/replicate, and free ports for the fixed ones.
        manual = (SOURCE / "docs/web.md").read_text()
        manual = re.sub(r"\S+\.tgz", f"'{os.environ['REPLICATE_NPM_PACKAGE']}'", manual)
        manual = manual.replace("~/replicate/build", f"'{BUILD}'").replace("~/replicate", f"'{SOURCE}'")
        set_up, page, servers, _ = re.findall(r"^```\w+\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
        folder = self.folder / "game"
        folder.mkdir()
        from_the_cache = os.environ | {"npm_config_prefer_offline": "true", "npm_config_audit": "false"}
        subprocess.run(["bash", "-ec", set_up], cwd=folder, env=from_the_cache, check=True, timeout=PATIENCE,
                       stdout=subprocess.DEVNULL)
        server, files = (
            self.start("/bin/bash", "-c", f"cd '{folder}' && exec {command}", variables={"PYTHONUNBUFFERED": "1"})
            for command in re.sub(r"7778|8000", "0", servers).replace("\\\n", "").splitlines())
        (folder / "index.html").write_text(page.replace("7778", str(port_of(server, "ws"))))

        self.page.get(files.wait_for(r"\((http://\S+)\)").group(1))
        self.see("#status", "Playing over web")
        body = self.page.find_element(By.TAG_NAME, "body")
        self.page.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "keyDown", "key": "ArrowRight"})
        self.until("green at the right edge", lambda: self.evaluate("""
            const {data} = document.querySelector("canvas").getContext("2d").getImageData(400, 0, 80, 480);
            return new Uint32Array(data.buffer).includes(0xff00ff00);"""))
        body.click()
        self.see("#status", "Nova refused NobodyNear")
