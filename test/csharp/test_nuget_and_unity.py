"""The NuGet package and the Unity package, as a new user meets them: outside the checkout, with examples/csharp as the
game. DOTNET_ROOT names the .NET SDK, and REPLICATE_BIN the programs of a build with a shared library.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import yaml  # type: ignore[import]
from harness import BIN, SOURCE, EndToEnd, address_of

sys.path.insert(0, str(SOURCE / "tools"))
import csharp  # noqa: E402

EXAMPLE = SOURCE / "examples" / "csharp"
SYSTEM_LIBRARIES = ("--libraries", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}")
UNITY = "org.replicate.multiplayer"
PROJECT = f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <Nullable>enable</Nullable>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <NuGetAudit>false</NuGetAudit>
    <RestoreAdditionalProjectSources>{{packages}}</RestoreAdditionalProjectSources>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Replicate.Multiplayer" Version="{csharp.VERSION}" />
    <ReplicateSchema Include="coop.fbs" />
  </ItemGroup>
</Project>
"""


def attempt(*command, **variables):
    return subprocess.run([str(word) for word in command], env=os.environ | variables, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=600)


def run(*command, **variables):
    done = attempt(*command, **variables)
    if done.returncode != 0:
        raise AssertionError(f"status {done.returncode} from {done.args}\n{done.stdout}")


def package_command(out, *arguments):
    return [sys.executable, SOURCE / "tools/csharp_packages.py", "--out", out, "--notice", SOURCE / "LICENSE",
            *arguments]


def guids_in(package):
    return {meta.relative_to(package): yaml.load(meta.read_text(), yaml.BaseLoader)["guid"]
            for meta in package.rglob("*.meta")}


class Packages(EndToEnd):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="café packages ")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()
        cls.prefix = cls.scratch / "prefix"
        cls.packages = cls.scratch / "out"
        cls.unity = cls.packages / UNITY
        run("cmake", "--install", BIN.parent, "--strip", "--prefix", cls.prefix)
        run(*package_command(cls.packages, cls.prefix, *SYSTEM_LIBRARIES))

    def assert_plays_with_its_own_libraries(self, command, folder, **variables):
        host = self.start(*command, "Ann", "host", "127.0.0.1:0", variables=variables)
        guest = self.start(*command, "Bob", "join", address_of(host), variables=variables)
        guest.wait_for("^Ann is at")
        loaded = set(re.findall(r"/.*(?:enet|flatbuffers|fmt|sodium)[^/\n]*\.so.*$",
                                Path(f"/proc/{guest.pid}/maps").read_text(), re.MULTILINE))
        self.assertEqual([Path(file).parent for file in loaded], [folder] * 4, loaded)

    def test_a_new_project_restores_the_nuget_package_and_plays(self):
        game = self.scratch / "game"
        shutil.copytree(EXAMPLE, game, ignore=shutil.ignore_patterns("*.csproj", "bin", "obj"))
        (game / "game.csproj").write_text(PROJECT.format(packages=self.packages))
        (game / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
        build = [csharp.dotnet(), "build", game, "--disable-build-servers", "--output", game / "bin"]
        home = str(self.folder)
        variables = csharp.DOTNET_SETTINGS | {"HOME": home, "DOTNET_CLI_HOME": home, "NUGET_PACKAGES": f"{home}/nuget"}
        run(*build, **variables)
        self.assert_plays_with_its_own_libraries(
            [game / "bin/game"], game / "bin/runtimes/linux-x64/native", **csharp.DOTNET_SETTINGS)

        schema = game / "coop.fbs"
        schema.write_text(schema.read_text().replace("gold:", "coins:"))
        self.assertIn("does not contain a definition for 'Gold'", attempt(*build, "--no-restore", **variables).stdout)
        schema.write_text(schema.read_text() + "table Wrong { field: Missing; }")
        self.assertRegex(attempt(*build, "--no-restore", **variables).stdout, r"error : .*coop\.fbs:\d+: .*`Missing`")

    def test_the_nuget_package_has_its_documents(self):
        with zipfile.ZipFile(self.packages / f"Replicate.Multiplayer.{csharp.VERSION}.nupkg") as package:
            self.assertIn("T:Replicate.Client", package.read("lib/netstandard2.0/Replicate.xml").decode())
            self.assertRegex(package.read("README.md").decode(), r"\| linux-x64 \| Yes \| glibc 2\.\d+ or later")
            for name in ("LICENSE.md", "THIRD-PARTY-NOTICES.txt"):
                self.assertIn((SOURCE / "LICENSE").read_bytes(), package.read(name))

    def test_the_unity_sources_compile_alone_and_play_under_mono(self):
        runtime, plugins = self.unity / "Runtime", self.unity / "Plugins/linux-x64"
        self.assertTrue(json.loads((runtime / "Replicate.asmdef").read_text())["allowUnsafeCode"])
        # Unity has nullable references off unless the package's own file turns them on.
        options = ["-nullable:disable", "-define:UNITY_EDITOR", *(runtime / "csc.rsp").read_text().split()]
        csharp.csc(self.folder / "Replicate.dll", [runtime], options)
        run(self.unity / "Tools~/linux-x64/replicate-gen", "--csharp", EXAMPLE / "coop.fbs", "-o", self.folder)
        game = csharp.build_program(self.folder, "game", [EXAMPLE, self.folder / "coop.net.cs"], ["-unsafe-"])
        # Unity too names the plug-in by its path, and adds no folder to the search for what that loads.
        (self.folder / "Replicate.dll.config").write_text(
            f'<configuration><dllmap dll="libreplicate" target="{plugins}/libreplicate.so"/></configuration>')
        self.assert_plays_with_its_own_libraries([shutil.which("mono"), game], plugins)

    def test_unity_has_a_meta_file_for_all_that_it_imports(self):
        files = {path.relative_to(self.unity) for path in self.unity.rglob("*") if path.suffix != ".meta"}
        guids = guids_in(self.unity)
        self.assertEqual({meta.with_suffix("") for meta in guids}, {f for f in files if f.parts[0] != "Tools~"})
        self.assertEqual(len(set(guids.values())), len(guids))
        # A project refers to the assembly by this, so it may never change.
        self.assertEqual(guids[Path("Runtime/Replicate.asmdef.meta")], "8175dd61b8075ea290814f58db0796ef")

        plugins = [self.unity / file for file in files if file.parent == Path("Plugins/linux-x64")]
        self.assertEqual({plugin.suffix for plugin in plugins}, {".so"})
        for plugin in plugins:
            rows = yaml.safe_load(Path(f"{plugin}.meta").read_text())["PluginImporter"]["platformData"]
            enabled = [row["first"] for row in rows if row["second"]["enabled"]]
            self.assertEqual(enabled, [{"Editor": "Editor"}, {"Standalone": "Linux64"}])

    def assert_refused(self, words, *arguments):
        done = attempt(*package_command(self.folder / "out", *arguments))
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertRegex(done.stdout, f"^package: .*{words}.*\n$")
        self.assertEqual(list(self.folder.glob("out/*")), [])

    def copy_with_library(self, change):
        prefix = shutil.copytree(self.prefix, self.folder / "prefix", symlinks=True)
        [library] = prefix.rglob("libreplicate.so")
        library.write_bytes(change(library.read_bytes()))
        return prefix

    def test_a_copy_without_enet_is_taken_only_on_request(self):
        error = re.findall(r'"(cannot .* no UDP)"', (SOURCE / "libreplicate/src/link/no_udp.cpp").read_text())[0]
        prefix = self.copy_with_library(lambda library: library + error.encode())
        self.assert_refused("built without ENet", prefix, *SYSTEM_LIBRARIES)
        run(*package_command(self.folder, prefix, *SYSTEM_LIBRARIES, "--without-enet"))
        self.assertIn("| linux-x64 | **No", (self.folder / UNITY / "README.md").read_text())

    def test_another_processors_libraries_are_not_taken(self):
        prefix = self.copy_with_library(lambda library: library[:18] + bytes([183, 0]) + library[20:])
        self.assert_refused(r"needs lib\w+\.so\.\d+ for linux-arm64", prefix, *SYSTEM_LIBRARIES)

    def test_a_copy_of_another_version_is_refused(self):
        prefix = shutil.copytree(self.prefix, self.folder / "prefix", symlinks=True)
        with (prefix / "include/replicate/c/client.h").open("a") as header:
            header.write("void rep_client_newer(void);\n")
        self.assert_refused("another version of Replicate: its client.h differs", prefix)

    def test_a_wrong_or_repeated_folder_is_refused(self):
        self.assert_refused("is not an installed Replicate", self.folder)
        self.assert_refused("second copy for linux-x64", self.prefix, self.prefix)
