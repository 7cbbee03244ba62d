// An endpoint's choice of keys, or of plain text. Whenever the endpoint opens a link, this wraps it in the encrypting
// or plain link that the choice calls for. The .cpp file also has rep_encrypted, which does so for a game's own
// transport.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <replicate/c/encryption.h>

#include "link/link.h"
#include "link/secure/noise.h"

namespace replicate::impl {

class EncryptionConfig {
 public:
  explicit EncryptionConfig(const rep_encryption* given);

  // Fails if no link can be opened with these options. The error gives only the cause.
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
  std::string pin_;  // The public key that the server must have, as text. It is empty if any will do.
  bool plain_ = false;
  noise::Psk psk_;
};

}  // namespace replicate::impl
