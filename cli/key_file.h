// Turns the options --key, --server-key and --plain into encryption settings, before a program listens or connects.
#pragma once

#include <optional>
#include <string>

#include <replicate/encryption.h>

namespace replicate::cli {

struct KeyOptions {
  std::optional<std::string> key;         // The path of a file that holds the secret key.
  std::optional<std::string> server_key;  // A public key, or a file that holds one.
  bool plain = false;
};

// Throws UsageError for a wrong value, and another exception for a file that is unreadable or holds no such key.
Encryption read_keys(const KeyOptions& options);

}  // namespace replicate::cli
