// The Noise Protocol Framework, revision 34, with 25519, ChaChaPoly and SHA256. It knows nothing of links.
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

// Wiped when it is destroyed.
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

// The specification's SymmetricState, on which any pattern is built.
class SymmetricState {
 public:
  SymmetricState(std::string_view protocol, Bytes prologue);

  void mix_hash(Bytes data);
  void mix_key(Bytes material);
  void mix_key_and_hash(const Secret& material);
  // False for a public key of small order, which would make the result known to all.
  [[nodiscard]] bool mix_exchange(const Secret& ours, const PublicKey& theirs);
  // These two need a key to have been mixed.
  void encrypt_and_hash(Bytes plain, std::span<std::uint8_t> out);
  [[nodiscard]] bool decrypt_and_hash(Bytes sealed, std::uint8_t* out);
  SessionKeys split(bool initiator) const;

 private:
  std::array<std::uint8_t, kKeySize> hash_{};
  Secret chain_;
  Secret key_;
  std::uint64_t nonce_ = 0;
};

// The NX pattern, with empty payloads:
//   -> e
//   <- e, ee, s, es
using Initiation = PublicKey;
using Response = std::array<std::uint8_t, kKeySize + (kKeySize + kTagSize) + kTagSize>;

// A pre-shared key makes it NXpsk0, where the greeting begins with `psk` and so its empty payload has a tag.
using Psk = std::optional<Secret>;
using TaggedInitiation = std::array<std::uint8_t, kKeySize + kTagSize>;

// Nothing for an empty text.
Psk psk_of(std::string_view text);
// Costs no X25519, so the responder checks a tag by making it again.
TaggedInitiation tag_initiation(Bytes prologue, const Secret& psk, const Initiation& initiation);

class Initiator {
 public:
  explicit Initiator(Bytes prologue, const Psk& psk = {});

  const Initiation& initiation() const { return ephemeral_.public_key; }
  // Nothing if the answer is not authentic. Otherwise its sender holds the secret of `responder`.
  std::optional<SessionKeys> finish(const Response& response, PublicKey& responder) const;

 private:
  KeyPair ephemeral_;
  SymmetricState state_;
  bool has_psk_;
};

// Costs three X25519 operations. Nothing if the greeting is no usable key.
std::optional<SessionKeys> respond(Bytes prologue, const KeyPair& identity, const Initiation& initiation,
                                   Response& response, const Psk& psk = {});

}  // namespace replicate::impl::noise
