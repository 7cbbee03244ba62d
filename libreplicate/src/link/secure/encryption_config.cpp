#include "link/secure/encryption_config.h"

#include <utility>

#include "base/sized.h"
#include "link/random.h"
#include "link/secure/link_wrapper.h"

namespace replicate::impl {

EncryptionConfig::EncryptionConfig(const rep_encryption* given) {
  const rep_encryption options = read_sized(given);
  plain_ = options.plain;
  psk_ = noise::psk_of({options.match_key.data, options.match_key.size});
  key_given_ = options.key != nullptr;
  if (key_given_) {
    store(secret_.bytes.data(), *options.key);
  } else {
    fill_random(secret_.bytes);
  }
  if (options.server_key != nullptr) pin_ = rep_public_key_text(options.server_key).text;
}

Error EncryptionConfig::check(const LinkOptions& options) const {
  if (plain_ && (key_given_ || psk_ || !pin_.empty() || !options.pinned_key.empty())) {
    return {REP_INVALID, "a key cannot be used together with plain text"};
  }
  if (!plain_ && options.sealed)
    return {REP_INVALID, "it encrypts already, so give it the keys instead of wrapping it"};
  // A key of zeros is one that the game forgot to fill in, and everyone knows it.
  if (key_given_ && same_secret(secret_.bytes, noise::Secret().bytes)) return {REP_INVALID, "the key is all zeros"};
  return {};
}

LinkOptions EncryptionConfig::inner_options(LinkOptions options) const {
  options.sealed |= !plain_;
  options.pinned_key.clear();
  return options;
}

std::unique_ptr<Link> EncryptionConfig::wrap(std::unique_ptr<Link> inner, bool listening,
                                             const LinkOptions& options) const {
  if (plain_) return options.sealed ? std::move(inner) : make_plain(std::move(inner), listening, options);
  if (listening) return make_secure_listener(std::move(inner), noise::KeyPair::of(secret_), options, psk_);
  return make_secure_client(std::move(inner), {pin_, options.pinned_key}, psk_);
}

void EncryptionConfig::log_generated_key(const Log& log) const {
  if (key_given_ || psk_) return;
  if (const auto key = public_key()) log.info(std::string("this run's key is ") + rep_public_key_text(&*key).text);
}

std::optional<rep_public_key> EncryptionConfig::public_key() const {
  if (plain_) return std::nullopt;
  return load<rep_public_key>(noise::KeyPair::of(secret_).public_key.data());
}

namespace {

class EncryptedEndpoint final : public Endpoint {
 public:
  EncryptedEndpoint(std::shared_ptr<const Endpoint> inner, const rep_encryption* options)
      : inner_(std::move(inner)), encryption_(options) {}

  Error listen(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    if (Error error = check("cannot listen on ", options)) return error;
    if (Error error = inner_->listen(encryption_.inner_options(options), link)) return error;
    link = encryption_.wrap(std::move(link), true, options);
    encryption_.log_generated_key(options.log);
    return {};
  }

  Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    if (Error error = check("cannot connect to ", options)) return error;
    if (Error error = inner_->connect(encryption_.inner_options(options), link)) return error;
    link = encryption_.wrap(std::move(link), false, options);
    return {};
  }

  std::string name() const override { return inner_->name(); }
  std::optional<rep_public_key> public_key() const override { return encryption_.public_key(); }

 private:
  Error check(const char* action, const LinkOptions& options) const {
    Error error = encryption_.check(options);
    if (error) error.message = action + name() + ": " + error.message;
    return error;
  }

  std::shared_ptr<const Endpoint> inner_;
  EncryptionConfig encryption_;
};

}  // namespace
}  // namespace replicate::impl

rep_endpoint* rep_encrypted(const rep_endpoint* endpoint, const rep_encryption* options) noexcept {
  return new rep_endpoint{std::make_shared<replicate::impl::EncryptedEndpoint>(endpoint->endpoint, options)};
}

bool rep_endpoint_public_key(const rep_endpoint* endpoint, rep_public_key* key) noexcept {
  const std::optional<rep_public_key> found = endpoint->endpoint->public_key();
  if (found) *key = *found;
  return found.has_value();
}
