"""The vcpkg port.

The game's triplet is shared and has ENet. The host's is another, static and without ENet, as in a cross build.
"""

import json
import re
import shutil
import unittest
from pathlib import Path

from package_manager import QUICK_BUILD, SOURCE, THOROUGH, VERSION, PackageManager, package_managers

MANIFEST = json.loads((SOURCE / "packaging/vcpkg/replicate/vcpkg.json").read_text())
TRIPLETS = {"host-static": "static", "game-shared": "dynamic"}


def dependencies_of(*parts):
    return {entry if isinstance(entry, str) else entry["name"] for part in parts for entry in part["dependencies"]}


def boost_ports_for(*folders):
    files = [file for folder in folders for file in (SOURCE / folder).rglob("*") if file.suffix in (".h", ".cpp")]
    # The port does not build replicate::web.
    files = [file for file in files if not file.is_relative_to(SOURCE / "libreplicate" / "web")]
    return {f"boost-{name.replace('_', '-')}"
            for file in files for name in re.findall(r"#include <boost/(\w+)", file.read_text())}


class Manifest(unittest.TestCase):
    def test_it_has_the_projects_version(self):
        self.assertEqual(MANIFEST["version"], VERSION)

    def test_it_names_each_part_of_boost_that_is_included(self):
        # The system's Boost has them all, so building would not show that one is missing.
        self.assertEqual(boost_ports_for("libreplicate") - dependencies_of(MANIFEST), set())
        programs = boost_ports_for("cli", "server", "client", "examples/cubes")
        self.assertEqual(programs - dependencies_of(MANIFEST, MANIFEST["features"]["programs"]), set())


class Vcpkg(PackageManager):
    @classmethod
    def write_stand_ins(cls, folder):
        """Each is an empty port, so the build goes on to find the system's library."""
        for name in dependencies_of(MANIFEST, *MANIFEST["features"].values()):
            if not (cls.root / "ports" / name).is_dir() and name != "replicate":
                raise AssertionError(f"vcpkg has no port called {name}")
            if not name.startswith(("replicate", "vcpkg-")):
                port = folder / name
                port.mkdir(parents=True)
                (port / "vcpkg.json").write_text(json.dumps({"name": name, "version": "0"}))
                (port / "portfile.cmake").write_text("set(VCPKG_POLICY_EMPTY_PACKAGE enabled)\n")
        with (folder / "flatbuffers/portfile.cmake").open("a") as portfile:
            flatc = shutil.which("flatc")
            portfile.write(f"file(COPY {flatc} DESTINATION ${{CURRENT_PACKAGES_DIR}}/tools/flatbuffers)\n")

    @classmethod
    def write_triplets(cls, folder):
        options = " ".join(f'"-D{name}={value}"' for name, value in QUICK_BUILD.items())
        for name, linkage in TRIPLETS.items():
            only_release = "" if THOROUGH and name == "game-shared" else "set(VCPKG_BUILD_TYPE release)\n"
            (folder / f"{name}.cmake").write_text(
                f"include({cls.root}/triplets/x64-linux.cmake)\nset(VCPKG_LIBRARY_LINKAGE {linkage})\n"
                f"{only_release}set(VCPKG_CMAKE_CONFIGURE_OPTIONS {options})\n")

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.root = package_managers() / "share/vcpkg"
        cls.installed = cls.scratch / "installed"
        cls.environment |= {"VCPKG_ROOT": str(cls.root), "VCPKG_FORCE_SYSTEM_BINARIES": "1"}
        cls.write_stand_ins(cls.scratch / "ports")
        cls.write_triplets(cls.scratch)
        # From build trees in the checkout, the sources have the same relative paths as under Conan.
        cls.output_of(
            package_managers() / "bin/vcpkg", "install", "replicate[core]:host-static",
            f"replicate{'[programs]' if THOROUGH else ''}:game-shared", "--host-triplet=host-static",
            f"--overlay-ports={cls.checkout}/packaging/vcpkg", f"--overlay-ports={cls.scratch}/ports",
            f"--overlay-triplets={cls.scratch}", f"--x-install-root={cls.installed}",
            f"--x-buildtrees-root={cls.checkout}", f"--x-packages-root={cls.scratch}/packages",
            f"--downloads-root={cls.scratch}/downloads", "--no-downloads", "--binarysource=clear", "--disable-metrics",
            "--enforce-port-checks")

    def configure_for(self, triplet, kind="Release"):
        return self.configure(f"{triplet}-{kind}", self.root / "scripts/buildsystems/vcpkg.cmake",
                              CMAKE_BUILD_TYPE=kind, VCPKG_TARGET_TRIPLET=triplet, VCPKG_INSTALLED_DIR=self.installed)

    def test_a_game_plays_and_takes_the_hosts_generator(self):
        build = self.configure_for("game-shared")
        self.assertEqual(self.generator_of(build), self.installed / "host-static/tools/replicate/replicate-gen")
        self.assert_plays(build, shared=True)

    @unittest.skipUnless(THOROUGH, "only PACKAGES_THOROUGH=1 makes a debug build")
    def test_a_debug_game_links_the_debug_library(self):
        build = self.configure_for("game-shared", "Debug")
        self.assert_plays(build, shared=True)
        self.assertIn("game-shared/debug/lib/libreplicate.so", self.output_of("ldd", build / "game"))

    def test_without_the_enet_feature_a_game_links_but_has_no_udp(self):
        build = self.configure_for("host-static")
        self.output_of("cmake", "--build", build, "--target", "c_game")
        self.assertIn("REPLICATE_ENET off", self.output_of(build / "c_game", status=1))

    def test_pkg_config_finds_the_generator_and_the_schemas(self):
        def variable(name):
            file = self.installed / "game-shared/lib/pkgconfig/replicate.pc"
            return self.output_of("pkg-config", f"--variable={name}", file).strip()

        self.assertIn(VERSION, self.output_of(variable("generator"), "--version"))
        self.assertTrue(Path(variable("schemadir"), "replicate.fbs").is_file())
