// Keys, and the options for encrypting an endpoint. A game sets these up once, when it makes the endpoint to listen on
// or connect to. c/encryption.h gives the full contract of each call.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <replicate/c/encryption.h>
#include <replicate/endpoint.h>

namespace replicate {

// A server proves who it is with an X25519 key pair. The server keeps the secret key. A client may pin the public key,
// which means that it accepts only a server that has that key.
using SecretKey = rep_secret_key;
using PublicKey = rep_public_key;

inline SecretKey generate_key() { return rep_secret_key_generate(); }
inline PublicKey public_key(const SecretKey& key) { return rep_public_key_of(&key); }

// Returns a key as text: "x25519-secret:" or "x25519-public:", and then 64 hexadecimal digits.
inline std::string key_text(const SecretKey& key) { return rep_secret_key_text(&key).text; }
inline std::string key_text(const PublicKey& key) { return rep_public_key_text(&key).text; }

// Finds the one key in a text, which may be the whole contents of a file. On failure `key` is left alone, and the error
// never quotes a secret.
inline Error parse_key(std::string_view text, SecretKey& key) {
  return Error(rep_secret_key_parse(detail::text(text), &key));
}
inline Error parse_key(std::string_view text, PublicKey& key) {
  return Error(rep_public_key_parse(detail::text(text), &key));
}

struct Encryption {
  // The server's key, for listening. Without it the endpoint makes a key of its own, and listening logs the public
  // half.
  std::optional<SecretKey> key = {};
  // The key to pin, for connecting. If the server has another key, the client leaves with Code::KeyMismatch before it
  // has sent the server any of its data. Without a pin, someone who can intercept the connection can pose as the
  // server.
  std::optional<PublicKey> server_key = {};
  // Switches encryption off. Both ends must set this, and neither may give a key.
  bool plain = false;
  // A password that both ends share, which should be long and random. Unless both give the same text, the attempt to
  // connect ends with Code::KeyMismatch.
  std::string match_key = {};
};

namespace detail {

// The result points into `options`.
inline rep_encryption raw(const Encryption& options) {
  return {sizeof(rep_encryption), options.key ? &*options.key : nullptr,
          options.server_key ? &*options.server_key : nullptr, options.plain, detail::text(options.match_key)};
}

}  // namespace detail

// Adds encryption to an endpoint that has none of its own, such as a game's own transport. Both ends must do so. The
// inner endpoint must then carry packets of kMaxPacketSize + kEncryptionOverhead bytes.
inline Endpoint encrypted(const Endpoint& endpoint, const Encryption& options = {}) {
  const rep_encryption raw = detail::raw(options);
  return Endpoint(rep_encrypted(endpoint.handle(), &raw));
}

// Returns the public key that a host shows when it listens on this endpoint, or nothing if the endpoint does not
// encrypt.
inline std::optional<PublicKey> public_key(const Endpoint& endpoint) {
  PublicKey key{};
  return rep_endpoint_public_key(endpoint.handle(), &key) ? std::optional(key) : std::nullopt;
}

}  // namespace replicate
