"""/healthz and /metrics, as Prometheus and the manual see them."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from urllib.parse import urlencode

from harness import SOURCE, EndToEnd, address_of, wait_for_accepted
from relays import DecryptingRelay
from web import ON_LOOPBACK, TEST_PROGRAMS, ask, http_port, read_metrics

MANUAL = (SOURCE / "docs/monitoring.md").read_text()
PHASES = ("receive", "game", "commit", "send")
STATE_CHANNEL = 1


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


class StateDropper(DecryptingRelay):
    """Counts the server's state packets, and drops every fourth until it has dropped `to_drop` of them."""

    seen = 0
    to_drop = 0

    def passes_to_client(self, channel):
        if channel != STATE_CHANNEL:
            return True
        self.seen += 1
        if self.to_drop == 0 or self.seen % 4 != 0:
            return True
        self.to_drop -= 1
        return False


class Metrics(EndToEnd):
    def serve(self, *arguments):
        self.server = self.start_server(*ON_LOOPBACK, *arguments)
        self.port = http_port(self.server)

    def tool(self, name):
        found = shutil.which(name, path=f"{SOURCE}/build/prometheus/usr/bin{os.pathsep}{os.environ['PATH']}")
        return found or self.skipTest(f"{name} is missing; ./dev test unpacks it")

    def wait_for_health(self, status, pattern):
        def reached():
            answer = ask(self.port, "/healthz")
            return answer.status == status and re.fullmatch(pattern, answer.text)

        self.server.wait_until(f"{status} {pattern}", reached)

    def wait_for_metrics(self, check):
        def reached():
            metrics = read_metrics(self.port)
            return metrics if check(metrics) else None

        return self.server.wait_until("the metrics", reached)

    def test_health_follows_the_ticks(self):
        stuck = self.folder / "stuck"
        stuck.touch()
        self.serve("--game", TEST_PROGRAMS / "lifecycle_game.so", "--", "wait", stuck)
        self.wait_for_health(503, "starting")
        stuck.unlink()
        self.wait_for_health(200, "ticking")
        stuck.touch()
        self.wait_for_health(503, r"stuck for \d+ s after tick \d+")
        self.assertEqual(read_metrics(self.port)["ticking"], 0)
        stuck.unlink()
        self.wait_for_health(200, "ticking")
        metrics = self.wait_for_metrics(lambda now: now["skipped_ticks_total"] > 0)
        self.assertGreater(metrics["tick_overruns_total"], 0)
        self.assertGreater(metrics['tick_phase_duration_seconds_sum{phase="game"}'], 1.5)
        self.assertLess(metrics['tick_duration_seconds_bucket{le="0.25"}'], metrics["tick_duration_seconds_count"])

    def test_a_paused_or_draining_server_is_healthy(self):
        self.serve("--pause-at", 0, "--drain", 600)
        self.start_client("watch", self.server)
        metrics = self.wait_for_metrics(lambda now: now["clients"] == 1)
        self.assertEqual((metrics["paused"], metrics["draining"]), (1, 0))
        self.server.signal(signal.SIGTERM)
        self.wait_for_health(200, "ticking, draining")
        self.assertEqual(read_metrics(self.port)["draining"], 1)

    def test_the_figures_agree_with_the_totals(self):
        started = time.time()
        self.serve("--max-clients", 7)
        bots = self.start_client("bots", self.server, "--count", 4, "--loss", 0.2)
        wait_for_accepted(bots, 5)
        self.wait_for_metrics(lambda now: now["clients"] == 4 and now["state_packets_total"] > 1000)
        bots.stop()
        metrics = self.wait_for_metrics(lambda now: now["clients"] == 0)
        totals = self.server.stop()

        for name, total in {"joins_total": "joined", "drops_total": "dropped", "resumes_total": "resumed",
                            'updates_total{kind="full"}': "full", 'updates_total{kind="delta"}': "delta",
                            'verdicts_total{verdict="accepted"}': "accepted", "resyncs_total": "resyncs",
                            'verdicts_total{verdict="refused"}': "refused", "sent_bytes_total": "bytes_out",
                            "received_bytes_total": "bytes_in"}.items():
            self.assertEqual(metrics[name], totals[total], name)
        self.assertEqual((metrics["joins_total"], metrics["max_clients"]), (4, 7))
        self.assertTrue(0 < metrics["lost_state_packets_total"] < metrics["state_packets_total"], metrics)
        self.assertAlmostEqual(sum(metrics[f'tick_phase_duration_seconds_sum{{phase="{name}"}}'] for name in PHASES),
                               metrics["tick_duration_seconds_sum"])
        self.assertTrue(started <= metrics["start_time_seconds"] <= time.time())

    def test_the_state_packets_that_a_relay_drops_are_counted_as_lost(self):
        self.serve()
        relay = StateDropper(address_of(self.server))
        self.server.wait_until("the handshake", lambda: relay.pump() or relay.back.open)
        bot = self.start("replicate-client", "bots", relay.address)
        bot.wait_until("a ready bot", lambda: relay.pump() or "1 ready" in bot.err)

        def count_lost():
            """Waits until the server knows what became of each packet that the relay has seen so far."""
            seen = relay.seen
            metrics = self.wait_for_metrics(lambda now: relay.pump() or now["state_packets_total"] >= seen)
            return metrics["lost_state_packets_total"]

        # The server also gives up on packets whose acknowledgement is a second late. A stalled machine can add those
        # to one round, but can never take any away.
        for _ in range(5):
            before = count_lost()
            relay.to_drop = 10
            self.server.wait_until("ten dropped packets", lambda: relay.pump() or relay.to_drop == 0)
            lost = count_lost() - before
            if lost <= 10:
                break
        self.assertEqual(lost, 10)
        settled = read_metrics(self.port)["state_packets_total"]
        relay.pump()
        self.assertLessEqual(settled, relay.seen)

    def test_every_limit_is_counted_and_every_family_is_in_the_manual(self):
        self.serve()
        text = ask(self.port, "/metrics").text
        header = (SOURCE / "libreplicate/include/replicate/c/host.h").read_text()
        self.assertEqual(re.findall(r'limit="(\w+)"', text), re.findall(r"uint64_t over_(\w+);", header))
        rows = re.findall(r"^\| (`[a-z_]+`.*?) \|", MANUAL, re.MULTILINE)
        self.assertCountEqual(re.findall(r"# TYPE replicate_(\w+)", text), re.findall(r"`(\w+)`", " ".join(rows)))

    def test_promtool_finds_no_fault(self):
        promtool = self.tool("promtool")
        self.serve("--build-id", 'a "b" \\ é')
        answer = ask(self.port, "/metrics")
        self.assertRegex(answer.headers["Content-Type"], "^text/plain; version=0.0.4")
        self.assertIn(r'game="cubes_game",build_id="a \"b\" \\ %C3%A9"} 1', answer.text)
        result = subprocess.run([promtool, "check", "metrics"], input=answer.text + "\n",
                                capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))

    def test_prometheus_scrapes_it_and_runs_the_manuals_queries(self):
        program = self.tool("prometheus")
        self.serve()
        self.start_client("bots", self.server, "--count", 2)
        self.wait_for_metrics(lambda now: now["clients"] == 2)
        config, alerts = examples("yaml")
        config, targets = re.subn(r"targets: .*", f'targets: ["127.0.0.1:{self.port}"]', config)
        self.assertEqual(targets, 1)
        (self.folder / "prometheus.yml").write_text(config.replace("5s", "1s"))
        (self.folder / "alerts.yml").write_text(alerts)
        prometheus = self.start(program, f"--config.file={self.folder}/prometheus.yml",
                                f"--storage.tsdb.path={self.folder}/data", "--web.listen-address=127.0.0.1:0")
        port = int(prometheus.wait_for(r'"Listening on" address=127\.0\.0\.1:(\d+)\s').group(1))
        prometheus.wait_for("ready to receive web requests")

        def value_of(query):
            path = "/api/v1/query?" + urlencode({"query": query})
            series = prometheus.wait_until(query, lambda: json.loads(ask(port, path).text)["data"]["result"])
            return float(series[0]["value"][1])

        self.assertEqual(value_of('up{job="replicate"}'), 1)
        self.assertEqual(value_of("replicate_clients"), 2)
        for query in examples("promql"):
            self.assertGreaterEqual(value_of(query), 0, query)
        rules = json.loads(ask(port, "/api/v1/rules").text)["data"]["groups"][0]["rules"]
        self.assertEqual(len(rules), alerts.count("- alert:"))
        self.assertLessEqual(set(re.findall(r"replicate_(\w+)", alerts)),
                             {name.split("{")[0] for name in read_metrics(self.port)})
