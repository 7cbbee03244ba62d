"""The modules that find ENet and libsodium, on machines with more than one copy. The copies are fakes."""

import os
import tempfile
import unittest
from pathlib import Path

from outside import CMAKE, SOURCE, run


def install_enet(prefix, patch, folder):
    headers = prefix / "include" / "enet"
    headers.mkdir(parents=True, exist_ok=True)
    (headers / "protocol.h").touch()
    (headers / "enet.h").write_text(
        f"#define ENET_VERSION_MAJOR 1\n#define ENET_VERSION_MINOR 3\n#define ENET_VERSION_PATCH {patch}\n"
        "typedef unsigned ENetVersion;\nENetVersion enet_linked_version(void);\n")
    return archive(prefix / folder / "libenet.a", f"unsigned enet_linked_version(void) {{ return 0x10300 + {patch}; }}")


def install_sodium(prefix, patch, folder):
    headers = prefix / "include" / "sodium"
    headers.mkdir(parents=True, exist_ok=True)
    headers.with_suffix(".h").touch()
    (headers / "version.h").write_text(
        f'#define SODIUM_VERSION_STRING "1.0.{patch}"\nconst char* sodium_version_string(void);\n')
    source = f'const char* sodium_version_string(void) {{ return "1.0.{patch}"; }}'
    return archive(prefix / folder / "libsodium.a", source)


def archive(path, source):
    path.parent.mkdir(parents=True)
    path.with_suffix(".c").write_text(source)
    run(os.environ["CC"], "-fPIC", "-c", path.with_suffix(".c"), "-o", path.with_suffix(".o"))
    run("ar", "rcs", path, path.with_suffix(".o"))
    return path


class Finding(unittest.TestCase):
    def each_package(self):
        for package, install in (("ENet", install_enet), ("Sodium", install_sodium)):
            with tempfile.TemporaryDirectory() as folder:
                yield package, install, Path(folder).resolve()

    def find(self, package, folder, *options):
        (folder / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.25)\nproject(game C)\nfind_package({package} REQUIRED)\n"
            f'file(WRITE ${{PROJECT_SOURCE_DIR}}/found "${{{package}_LIBRARY}}")\n')
        run(CMAKE, "-Werror=dev", "-G", "Ninja", "-S", folder, "-B", folder / "build",
            f"-DCMAKE_MODULE_PATH={SOURCE / 'cmake'}", f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}", *options)
        return Path((folder / "found").read_text())

    def test_the_library_is_the_one_that_was_installed_with_the_headers(self):
        for package, install, folder in self.each_package():
            install(folder / "prefix", 98, "lib")
            newer = install(folder / "prefix", 99, "lib/static")
            self.assertEqual(self.find(package, folder), newer)

    def test_headers_and_a_library_of_two_versions_are_refused(self):
        for package, install, folder in self.each_package():
            install(folder / "prefix", 99, "lib")
            older = install(folder / "other", 98, "lib")
            with self.assertRaisesRegex(AssertionError, r"version\s+1\.\d\.99,\s+but\s+\S+\s+is\s+of\s+1\.\d\.98"):
                self.find(package, folder, f"-D{package}_LIBRARY={older}")
