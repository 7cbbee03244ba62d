#pragma once

#include <memory>
#include <optional>
#include <string>

#include <replicate/c/encryption.h>

#include "link/link.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// An endpoint's choice of keys or of plain text, and the layer that this puts on its links.
class EncryptionConfig {
 public:
  explicit EncryptionConfig(const rep_encryption* given);

  // The cause, if no link can be opened with these options.
  Error check(const LinkOptions& options) const;
  // The options for the link that is to be wrapped.
  LinkOptions inner_options(LinkOptions options) const;
  std::unique_ptr<Link> wrap(std::unique_ptr<Link> inner, bool listening, const LinkOptions& options) const;
  // Logs the public key, if the game gave neither the secret one nor a match key.
  void log_generated_key(const Log& log) const;
  std::optional<rep_public_key> public_key() const;

 private:
  noise::Secret secret_;
  bool key_given_ = false;
  std::string pin_;
  bool plain_ = false;
  noise::Psk psk_;
};

}  // namespace replicate::impl
