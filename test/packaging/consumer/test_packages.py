"""The tarball and the .deb of ./dev package. They are unpacked, never installed."""

import os
import re
import shutil
from pathlib import Path

from outside import CMAKE, SOURCE, Outside, run

BUILD = Path(os.environ["CONSUMER_BUILD"])


def binaries_in(prefix):
    return [*(prefix / "bin").iterdir(), *prefix.rglob("*.so")]


class Packages(Outside):
    def pack(self, generator, pattern):
        folder = self.new_folder()
        run(CMAKE.with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
        return next(folder.glob(pattern))

    def assert_stands_alone(self, prefix):
        self.assert_runs_cubes(prefix / "bin" / "replicate-server")
        link = self.new_folder() / "server"
        link.symlink_to(prefix / "bin" / "replicate-server")
        self.assert_runs_cubes(link)
        self.assertIn("replicate-client", run(prefix / "bin" / "replicate-client", "--version"))
        for binary in binaries_in(prefix):
            self.assertNotIn(".symtab", run("readelf", "--sections", binary), binary)
            self.assertNotIn(str(BUILD), run("readelf", "--dynamic", binary), binary)

    def test_the_tarball(self):
        folder = self.new_folder()
        run("tar", "-xf", self.pack("TGZ", "*.tar.gz"), "-C", folder)
        [prefix] = folder.iterdir()
        self.assert_stands_alone(prefix)

    def test_the_deb(self):
        libraries = re.findall(r"=> (/\S+)", run("ldd", BUILD / "bin" / "replicate-server"))
        foreign = [path for path in libraries if not path.startswith(("/lib", "/usr/lib", str(BUILD)))]
        if foreign or not shutil.which("dpkg-shlibdeps"):
            self.skipTest("a .deb needs dpkg-shlibdeps, and libraries that dpkg installed")
        deb = self.pack("DEB", "*.deb")
        depends = run("dpkg-deb", "--field", deb, "Depends")
        for library in ("boost-program-options", "enet", "flatbuffers", "fmt", "sodium", "stdc++"):
            self.assertIn(f"lib{library}", depends)
        self.assertNotIn("replicate", depends)

        root = self.new_folder()
        run("dpkg-deb", "--extract", deb, root)
        self.assertEqual(list(root.iterdir()), [root / "usr"])
        self.assertEqual((root / "usr/share/doc/replicate/copyright").read_text(), (SOURCE / "LICENSE").read_text())
        self.assert_stands_alone(root / "usr")
