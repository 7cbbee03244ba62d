"""The Conan recipe, as a static library with ENet."""

import json
import re
import unittest
from pathlib import Path

from package_manager import HERE, QUICK_BUILD, THOROUGH, VERSION, PackageManager, package_managers

# Each dependency's name in ConanCenter, and in pkg-config.
DEPENDENCIES = {"enet": "libenet", "flatbuffers": "flatbuffers", "fmt": "fmt", "libsodium": "libsodium"}


class Conan(PackageManager):
    @classmethod
    def conan(cls, *arguments, status=0):
        return cls.output_of(package_managers() / "bin/conan", *arguments, status=status)

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.environment["CONAN_HOME"] = str(cls.scratch / "conan")
        cls.conan("profile", "detect")
        variables = {name: {"value": value, "cache": True, "type": "STRING", "force": True}
                     for name, value in QUICK_BUILD.items()}
        profile = cls.scratch / "profile"
        profile.write_text(f"include(default)\n[settings]\ncompiler.cppstd=20\n"
                           f"[options]\nreplicate/*:programs={THOROUGH}\n"
                           f"[conf]\ntools.cmake.cmaketoolchain:generator=Ninja\n"
                           f"tools.cmake.cmaketoolchain:extra_variables={variables}\n")
        cls.common = ["--no-remote", "--profile:all", profile]

        versions = {name: cls.output_of("pkg-config", "--modversion", module).strip()
                    for name, module in DEPENDENCIES.items()}
        boost = re.findall(r'define BOOST_LIB_VERSION "(.*)"', Path("/usr/include/boost/version.hpp").read_text())
        for name, version in (versions | {"boost": boost[0].replace("_", ".") + ".0"}).items():
            cls.conan("export", HERE / "packages/conan_stand_in.py", "--name", name, "--version", version)
        cls.conan("create", cls.checkout / "packaging/conan", "--build=missing", *cls.common)
        [cls.generator] = cls.scratch.glob("conan/p/**/p/bin/replicate-gen")

    def install(self, name, *options, **variables):
        folder = self.scratch / f"{name}-conan"
        self.conan("install", f"--requires=replicate/{VERSION}", "--generator=CMakeDeps", "--generator=CMakeToolchain",
                   "--output-folder", folder, *self.common, *options)
        return self.configure(name, folder / "conan_toolchain.cmake", **variables)

    def test_a_game_builds_and_plays(self):
        self.assert_plays(self.install("native"), shared=False)

    def test_a_cross_build_takes_a_generator_that_runs_here(self):
        own = self.generator
        elsewhere = self.scratch / "build machine" / own.name
        elsewhere.parent.mkdir()
        own.rename(elsewhere)
        self.addCleanup(elsewhere.replace, own)
        own.write_text("a program for another processor")

        # A tool_requires lists its programs in CMAKE_PROGRAM_PATH.
        build = self.install("cross", "--conf", "tools.cmake.cmaketoolchain:system_name=Linux",
                             CMAKE_PROGRAM_PATH=elsewhere.parent)
        self.assertEqual(self.generator_of(build), elsewhere)
        self.output_of("cmake", "--build", build, "--target", "game_net")

    @unittest.skipUnless(THOROUGH, "only PACKAGES_THOROUGH=1 builds the programs")
    def test_the_programs_are_cross_built_with_the_build_machines_package(self):
        # Another build type makes another package, as another processor would.
        folder = self.scratch / "programs-conan"
        self.conan("install", f"--requires=replicate/{VERSION}", f"--tool-requires=replicate/{VERSION}",
                   "--generator=CMakeDeps", "--generator=CMakeToolchain", "--output-folder", folder, *self.common,
                   "--build=missing", "-s:h", "build_type=Debug", "-c:h", "tools.build.cross_building:cross_build=True",
                   "-c:h", "tools.cmake.cmaketoolchain:system_name=Linux")
        build = self.configure("programs", folder / "conan_toolchain.cmake", CMAKE_BUILD_TYPE="Debug")
        self.assertEqual(self.generator_of(build), self.generator)
        self.assert_plays(build, shared=False)

    def test_without_enet_it_is_not_required(self):
        def requirements(*options):
            file = self.scratch / "graph.json"
            self.conan("graph", "info", f"--requires=replicate/{VERSION}", "--format=json", "--out-file", file,
                       *self.common, *options)
            return {node["name"] for node in json.loads(file.read_text())["graph"]["nodes"].values()}

        self.assertEqual(requirements() - requirements("-o", "replicate/*:with_enet=False"), {"enet"})

    def test_an_older_standard_is_refused(self):
        said = self.conan("install", f"--requires=replicate/{VERSION}", *self.common, "-s", "compiler.cppstd=17",
                          "--build=replicate/*", status=6)
        self.assertIn("lower than the required C++ standard (20)", said)
