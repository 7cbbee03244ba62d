"""A page downloads less than 250 kB of the npm package."""

import gzip
import os
import tarfile
import unittest


class Size(unittest.TestCase):
    def test_the_module_and_every_script_are_under_250_kb_gzipped(self):
        with tarfile.open(os.environ["REPLICATE_NPM_PACKAGE"]) as package:
            # This is gzip's default level, which is what most servers use.
            sizes = {member.name: len(gzip.compress(package.extractfile(member).read(), compresslevel=6))
                     for member in package if member.name.endswith((".js", ".wasm"))}
        print(sizes, sum(sizes.values()))
        self.assertIn("package/dist/replicate_wasm.wasm", sizes)
        self.assertIn("package/dist/index.js", sizes)
        self.assertLess(sum(sizes.values()), 250_000, sizes)
