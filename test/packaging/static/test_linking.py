"""A client that links the static library gets no parser, JSON or token checking unless it calls them.

A linker takes whole object files. If a test here fails, some file that every client needs has begun to call one of
those parts. Link static_client with -Wl,-Map=FILE to see which, and move the calling function to a file of its own.
"""

import os
import re
import subprocess

from harness import EndToEnd, address_of

CLIENT = os.environ["STATIC_CLIENT"]
CONTROL = os.environ["STATIC_CONTROL"]

# Patterns for lines of nm's output.
OPTIONAL_PARTS = {
    "FlatBuffers' parser": r"flatbuffers::Parser\b",
    "our reading of .fbs text": r"impl::(lint|scan_source|read_sources)\b",
    "Boost.JSON": r"boost::json::",
    "our JSON writer": r"impl::append_json\b",
    "our JSON reader": r"impl::read_json\b",
    "token checking": r"impl::TokenChecker::admit\b",
    "signature checking": r"crypto_sign_verify_detached",
    "the host": r"rep_host_create",
}


def symbols_of(program, *options):
    return subprocess.check_output([os.environ["NM"], "--demangle", *options, program], text=True)


def optional_parts_of(program):
    symbols = symbols_of(program)
    return [part for part, pattern in OPTIONAL_PARTS.items() if re.search(pattern, symbols)]


class Linking(EndToEnd):
    def test_a_client_has_none_of_the_optional_parts(self):
        self.assertIn("rep_client_create", symbols_of(CLIENT, "--defined-only"))
        self.assertEqual(optional_parts_of(CLIENT), [])

    def test_a_client_needs_no_flatbuffers_library(self):
        self.assertNotIn("flatbuffers::", symbols_of(CLIENT, "--undefined-only"))

    def test_a_program_that_calls_the_optional_parts_has_them_all(self):
        self.assertEqual(optional_parts_of(CONTROL), list(OPTIONAL_PARTS))

    def output_of(self, *arguments):
        process = self.start(*arguments)
        self.assertEqual(process.wait(), 0, process)
        return process.out

    def test_the_client_plays_with_a_pinned_key_and_a_token(self):
        key = self.folder / "signing"
        self.output_of("replicate-server", "token", "--make-keys", key)
        token = self.output_of("replicate-server", "token", "--signing-key", key)
        server = self.start_server("--token-key", f"{key}.pub")
        self.output_of(CLIENT, address_of(server), server.wait_for(r"x25519-public:[0-9a-f]{64}").group(), token)

    def test_the_client_plays_without_encryption(self):
        self.output_of(CLIENT, address_of(self.start_server("--plain")), "plain", "")
