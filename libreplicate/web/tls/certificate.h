// One certificate with its key, ready for a server to use. It is either read from PEM text or made here.
#pragma once

#include <cstddef>
#include <ctime>
#include <string>

#include <replicate/base.h>

#include "tls/credentials.h"
#include "url.h"

namespace replicate::web_impl {

inline constexpr std::time_t kDay = std::time_t{24} * 60 * 60;

struct Certificate {
  Credentials credentials;
  Sha256 hash{};
  std::time_t valid_from = 0;
  std::time_t valid_until = 0;
  // A browser accepts a certificate by its hash only if it has a P-256 key and lasts for two weeks at most.
  bool browsers_take_hash = false;
  // How many hellos a listener may answer in one run of polls, since each costs a signature with this key.
  std::size_t signatures_per_run = 0;
};

// A PEM file's path, for messages, and its text.
struct PemFile {
  std::string path;
  std::string text;

  bool operator==(const PemFile&) const = default;
};

// Reads the file at `file.path`, in UTF-8 or UTF-16 and with any line ends. Fails with Code::System.
Error read_pem_file(PemFile& file);

// The chain may be in any order, and the two files may be one. Fails with Code::Invalid, and never quotes the key.
Error parse_certificate(const PemFile& chain, const PemFile& key, std::time_t now, Certificate& certificate);

// Makes a certificate with a new P-256 key, which signs it.
Error make_certificate(std::time_t valid_from, std::time_t valid_until, Certificate& certificate);

// Returns a time as in "2030-01-31 12:00 UTC".
std::string utc_text(std::time_t time);

}  // namespace replicate::web_impl
