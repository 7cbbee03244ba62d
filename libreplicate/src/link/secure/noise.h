// The handshake that agrees on a connection's keys, and the cipher that uses them. This is the Noise Protocol
// Framework, revision 34, with 25519, ChaChaPoly and SHA256. It knows nothing of links: the encrypting links call it
// when a peer connects, and Cipher calls it for each packet.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/bytes.h"

namespace replicate::impl::noise {

constexpr std::size_t kKeySize = 32;
constexpr std::size_t kTagSize = 16;

using PublicKey = std::array<std::uint8_t, kKeySize>;

// A key that is wiped from memory when it is destroyed.
struct Secret {
  ~Secret();

  std::array<std::uint8_t, kKeySize> bytes{};
};

struct KeyPair {
  static KeyPair of(const Secret& secret);
  static KeyPair generate();

  Secret secret;
  PublicKey public_key{};
};

// Writes kTagSize more bytes than `plain` has. A key must never be given the same nonce twice.
void encrypt(const Secret& key, std::uint64_t nonce, Bytes associated, Bytes plain, std::uint8_t* out);
// Writes kTagSize fewer bytes than `sealed` has. False if it is too short or not authentic.
[[nodiscard]] bool decrypt(const Secret& key, std::uint64_t nonce, Bytes associated, Bytes sealed, std::uint8_t* out);

struct SessionKeys {
  Secret sending;
  Secret receiving;
};

// The object of this name in the specification. Every handshake pattern is built on it.
class SymmetricState {
 public:
  SymmetricState(std::string_view protocol, Bytes prologue);

  void mix_hash(Bytes data);
  void mix_key(Bytes material);
  void mix_key_and_hash(const Secret& material);
  // Mixes in the result of a Diffie-Hellman exchange. Returns false for a public key of small order, which would make
  // that result known to all.
  [[nodiscard]] bool mix_exchange(const Secret& ours, const PublicKey& theirs);
  // A key must have been mixed in before this or decrypt_and_hash is called.
  void encrypt_and_hash(Bytes plain, std::span<std::uint8_t> out);
  [[nodiscard]] bool decrypt_and_hash(Bytes sealed, std::uint8_t* out);
  SessionKeys split(bool initiator) const;

 private:
  std::array<std::uint8_t, kKeySize> hash_{};
  Secret chain_;
  Secret key_;
  std::uint64_t nonce_ = 0;
};

// The two messages of the NX pattern, both with empty payloads:
//   -> e              the client's initiation
//   <- e, ee, s, es   the server's response
using Initiation = PublicKey;
using Response = std::array<std::uint8_t, kKeySize + (kKeySize + kTagSize) + kTagSize>;

// A pre-shared key, which is made from the match key, turns the pattern into NXpsk0. The initiation then begins with
// the `psk` token, and so its empty payload has a tag.
using Psk = std::optional<Secret>;
using TaggedInitiation = std::array<std::uint8_t, kKeySize + kTagSize>;

// Hashes a match key into a pre-shared key. Returns nothing for an empty text.
Psk psk_of(std::string_view text);
// Adds the tag to an initiation. This costs no X25519 operation, so the server checks a tag by making it again.
TaggedInitiation tag_initiation(Bytes prologue, const Secret& psk, const Initiation& initiation);

// The client's side of the handshake.
class Initiator {
 public:
  explicit Initiator(Bytes prologue, const Psk& psk = {});

  const Initiation& initiation() const { return ephemeral_.public_key; }
  // Returns nothing if the response is not authentic. Otherwise it sets `responder` to the server's public key, and the
  // server has proved that it holds the secret one.
  std::optional<SessionKeys> finish(const Response& response, PublicKey& responder) const;

 private:
  KeyPair ephemeral_;
  SymmetricState state_;
  bool has_psk_;
};

// The server's side of the handshake, which fills in `response`. It costs three X25519 operations. Returns nothing if
// the initiation is not a usable key.
std::optional<SessionKeys> respond(Bytes prologue, const KeyPair& identity, const Initiation& initiation,
                                   Response& response, const Psk& psk = {});

}  // namespace replicate::impl::noise
