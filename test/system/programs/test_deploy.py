"""The files in server/deploy agree with the server and with each other."""

import os
import re
import shlex

import yaml  # type: ignore

from harness import SOURCE, EndToEnd
from sidecar import Sidecar

DEPLOY = SOURCE / "server" / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
UNIT = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "replicate-server.service").read_text(), re.MULTILINE))
FLEET = yaml.safe_load((DEPLOY / "fleet.yaml").read_text())
GAME_SERVER = FLEET["spec"]["template"]["spec"]
POD = GAME_SERVER["template"]["spec"]
CONTAINER = POD["containers"][0]

SIDECAR_PORTS = (8080, 9357, 9358)
SECONDS_TO_CLOSE = 15


def image_variables():
    return dict(re.findall(r"^ENV (\w+)=(.*)", DOCKERFILE, re.MULTILINE))


def pod_variables():
    return image_variables() | {entry["name"]: entry["value"] for entry in CONTAINER["env"]}


def port_of(address):
    return int(address.rpartition(":")[2])


class Deploy(EndToEnd):
    def settings(self, *arguments, **variables):
        """What the server makes of these, by key. It opens no socket."""
        server = self.start("replicate-server", *arguments, "--print-config", variables=variables)
        self.assertEqual((server.wait(), server.err), (0, ""), server)
        # A variable that sets nothing is no error to the server.
        for name in variables:
            self.assertRegex(server.out, f"# {name}\n")
        return dict(re.findall(r"^([\w-]+) = (.*?) +#", server.out, re.MULTILINE))

    def test_the_unit_runs_the_example_config(self):
        program, *arguments = shlex.split(UNIT["ExecStart"])
        self.assertEqual(program, "replicate-server")
        arguments[arguments.index("/etc/replicate/replicate.ini")] = str(DEPLOY / "replicate.ini")
        settings = self.settings(*arguments)
        self.assertEqual(settings["key"], "%d/" + UNIT["LoadCredential"].partition(":")[0])
        self.assertGreaterEqual(int(UNIT["TimeoutStopSec"]), int(settings["drain"]) + SECONDS_TO_CLOSE)

    def test_the_keys_in_comments_are_known_too(self):
        text, count = re.subn(r"^# ([\w-]+ = )", r"\1", (DEPLOY / "replicate.ini").read_text(), flags=re.MULTILINE)
        self.assertGreater(count, 0)
        (self.folder / "all.ini").write_text(text)
        self.assertCountEqual(self.settings("--config", self.folder / "all.ini"),
                              set(re.findall(r"^([\w-]+) = ", text, re.MULTILINE)))

    def test_the_image_exposes_the_port_that_it_listens_on(self):
        settings = self.settings(**image_variables())
        self.assertIn(f"\nEXPOSE {port_of(settings['listen'])}/udp\n", DOCKERFILE)

    def test_the_image_is_built_with_the_packages_that_dev_installs(self):
        def packages(pattern, text):
            return set(re.search(pattern, text, re.DOTALL).group(1).replace("\\", " ").split())

        of_dev = packages(r"BUILD_PACKAGES=\((.*?)\)", (SOURCE / "dev").read_text())
        self.assertLessEqual(packages(r"--no-install-recommends(.*?)&&", DOCKERFILE), of_dev)

    def test_the_fleet_agrees_with_its_server(self):
        settings = self.settings(**pod_variables())
        self.assertEqual([port["containerPort"] for port in GAME_SERVER["ports"]], [port_of(settings["listen"])])
        self.assertEqual([port["containerPort"] for port in CONTAINER["ports"]], [port_of(settings["http"])])
        self.assertNotIn(port_of(settings["http"]), SIDECAR_PORTS)
        self.assertGreaterEqual(POD["terminationGracePeriodSeconds"], int(settings["drain"]) + SECONDS_TO_CLOSE)
        for secret in ("key", "http-token"):
            self.assertEqual(os.path.dirname(settings[secret]), CONTAINER["volumeMounts"][0]["mountPath"])
        self.assertRegex(DOCKERFILE, rf"\nUSER [1-9]\d*:{POD['securityContext']['fsGroup']}\n")

    def test_the_fleet_declares_the_counter_that_the_server_reports(self):
        sidecar = Sidecar(counters=tuple(GAME_SERVER["counters"])).start()
        self.addCleanup(sidecar.close)
        server = self.start("replicate-server", "--listen", "127.0.0.1:0",
                            "--max-clients", pod_variables()["REPLICATE_MAX_CLIENTS"],
                            variables={"AGONES_SDK_HTTP_PORT": str(sidecar.port)})
        server.wait_until("a count", lambda: sidecar.game_server.counts)
        self.assertEqual(sidecar.game_server.counters, GAME_SERVER["counters"])

    def test_the_allocation_reserves_seats_in_the_fleets_counter(self):
        allocation = yaml.safe_load((DEPLOY / "allocation.yaml").read_text())["spec"]
        [(name, action)] = allocation["counters"].items()
        self.assertIn(name, GAME_SERVER["counters"])
        for selector in allocation["selectors"]:
            self.assertEqual(selector["matchLabels"], {"agones.dev/fleet": FLEET["metadata"]["name"]})
            self.assertEqual(selector["counters"], {name: {"minAvailable": action["amount"]}})

    def test_the_autoscaler_names_the_fleet(self):
        autoscaler = yaml.safe_load((DEPLOY / "fleet-autoscaler.yaml").read_text())
        self.assertEqual(autoscaler["spec"]["fleetName"], FLEET["metadata"]["name"])
