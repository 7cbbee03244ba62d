"""The main build, installed and then moved, serves a game."""

import os
import re
import shlex
from pathlib import Path

from outside import Outside, run

PREFIX = Path(os.environ["CONSUMER_INSTALLED"])
SHARED = not any(PREFIX.rglob("libreplicate.a"))


class Installed(Outside):
    def test_find_package(self):
        self.check_find_package(PREFIX, SHARED)

    def test_pkg_config(self):
        self.check_pkg_config(PREFIX, SHARED)

    def test_a_game_links_the_web_library_by_cmake_and_by_pkg_config(self):
        pc = next(PREFIX.rglob("replicate-web.pc"), None)
        if not pc:
            self.skipTest("replicate::web was not built")
        self.configure(PREFIX, WAY="find_package", LANGUAGE="C", COMPONENT="web")
        self.make("web_game")
        flags = run("pkg-config", "--cflags", "--libs", "replicate-web", PKG_CONFIG_PATH=pc.parent)
        run(os.environ["CC"], *shlex.split(os.environ["CFLAGS"]), self.game / "web.c", "-o", self.scratch / "web_game",
            *shlex.split(flags), f"-Wl,-rpath,{pc.parents[1]}")
        for folder in (self.build, self.scratch):
            self.assertRegex(run(folder / "web_game", cwd=self.game), r"^webtransport://\S+\nwss://\S+\n\w{64}\n$")

    def test_find_package_through_a_link_like_the_one_from_lib_to_usr_lib(self):
        root = self.new_folder()
        for folder in PREFIX.glob("lib*"):
            (root / folder.name).symlink_to(folder)
        self.check_cmake_game_in_c(SHARED, prefix=root, WAY="find_package")

    def test_a_missing_component_is_named(self):
        with self.assertRaisesRegex(AssertionError, "has no replicate::editor"):
            self.configure(PREFIX, WAY="find_package", LANGUAGE="C", COMPONENT="editor")

    def test_the_headers_include_no_other_library(self):
        folder = self.new_folder()
        run(PREFIX / "bin" / "replicate-gen", self.game / "minimal.fbs", "-o", folder)
        headers = [*(PREFIX / "include").rglob("*.h"), folder / "minimal.net.h"]
        (folder / "all.cpp").write_text("".join(f'#include "{header}"\n' for header in headers))
        read = run(os.environ["CXX"], "-std=c++20", "-M", "-I", PREFIX / "include", folder / "all.cpp")
        self.assertIn("replicate/c/host.h", read)
        self.assertEqual(re.findall(r"\S*include/(?:boost|enet|flatbuffers|fmt|gnutls|ngtcp2|sodium)\b\S*", read), [])

    def test_flatc_compiles_a_games_schema(self):
        folder = self.new_folder()
        schemas = PREFIX / "share" / "replicate" / "schemas"
        run(os.environ["CONSUMER_FLATC"], "--cpp", "-I", schemas, self.game / "minimal.fbs", schemas / "replicate.fbs",
            cwd=folder)
        (folder / "use.cpp").write_text('#include "minimal_generated.h"\nauto height = &minimal::Ball::height;\n')
        run(os.environ["CXX"], "-std=c++20", "-fsyntax-only", folder / "use.cpp",
            CPATH=os.environ["CONSUMER_FLATBUFFERS_INCLUDE"])
