#include "link/secure/noise.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#include <sodium.h>

#include "link/random.h"

namespace replicate::impl::noise {
namespace {

constexpr std::string_view kProtocol = "Noise_NX_25519_ChaChaPoly_SHA256";
constexpr std::string_view kPskProtocol = "Noise_NXpsk0_25519_ChaChaPoly_SHA256";

// Where the parts of a Response begin. The server's ephemeral key comes before them.
constexpr std::size_t kIdentityAt = kKeySize;
constexpr std::size_t kPayloadAt = kIdentityAt + kKeySize + kTagSize;

using Nonce = std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce expand(std::uint64_t number) {
  Nonce nonce{};
  store(&nonce[nonce.size() - sizeof(number)], number);
  return nonce;
}

Secret hmac(const Secret& key, std::initializer_list<Bytes> parts) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.bytes.data(), key.bytes.size());
  for (const Bytes part : parts) crypto_auth_hmacsha256_update(&state, part.data(), part.size());
  Secret result;
  crypto_auth_hmacsha256_final(&state, result.bytes.data());
  sodium_memzero(&state, sizeof(state));
  return result;
}

std::pair<Secret, Secret> hkdf(const Secret& chain, Bytes material) {
  const Secret extracted = hmac(chain, {material});
  const Secret first = hmac(extracted, {std::array<std::uint8_t, 1>{1}});
  return {first, hmac(extracted, {first.bytes, std::array<std::uint8_t, 1>{2}})};
}

void mix_ephemeral(SymmetricState& state, const PublicKey& key, bool has_psk) {
  state.mix_hash(key);
  if (has_psk) state.mix_key(key);
}

// Returns the state that both sides have after the first message. With a pre-shared key, it can also write that
// message's tag to `tag_out`.
SymmetricState after_initiation(Bytes prologue, const Psk& psk, const Initiation& initiation,
                                std::uint8_t* tag_out = nullptr) {
  SymmetricState state(psk ? kPskProtocol : kProtocol, prologue);
  if (psk) state.mix_key_and_hash(*psk);
  mix_ephemeral(state, initiation, psk.has_value());
  if (psk) {
    std::array<std::uint8_t, kTagSize> tag{};
    state.encrypt_and_hash({}, tag);
    if (tag_out != nullptr) store(tag_out, tag);
  } else {
    state.mix_hash({});  // The empty payload, which is not encrypted because there is no key yet.
  }
  return state;
}

}  // namespace

Secret::~Secret() { sodium_memzero(bytes.data(), bytes.size()); }

KeyPair KeyPair::of(const Secret& secret) {
  start_sodium();
  KeyPair pair{secret};
#ifdef __EMSCRIPTEN__
  // The result is the same, and a page is spared the 30 kB table with which the other function is faster.
  constexpr PublicKey kBasePoint = {9};
  if (crypto_scalarmult_curve25519(pair.public_key.data(), secret.bytes.data(), kBasePoint.data()) != 0) std::abort();
#else
  crypto_scalarmult_curve25519_base(pair.public_key.data(), secret.bytes.data());
#endif
  return pair;
}

KeyPair KeyPair::generate() {
  Secret secret;
  fill_random(secret.bytes);
  return of(secret);
}

void encrypt(const Secret& key, std::uint64_t nonce, Bytes associated, Bytes plain, std::uint8_t* out) {
  crypto_aead_chacha20poly1305_ietf_encrypt(out, nullptr, plain.data(), plain.size(), associated.data(),
                                            associated.size(), nullptr, expand(nonce).data(), key.bytes.data());
}

bool decrypt(const Secret& key, std::uint64_t nonce, Bytes associated, Bytes sealed, std::uint8_t* out) {
  return sealed.size() >= kTagSize && crypto_aead_chacha20poly1305_ietf_decrypt(
                                          out, nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
                                          associated.size(), expand(nonce).data(), key.bytes.data()) == 0;
}

SymmetricState::SymmetricState(std::string_view protocol, Bytes prologue) {
  start_sodium();
  if (protocol.size() <= hash_.size()) {
    std::ranges::copy(protocol, hash_.begin());
  } else {
    crypto_hash_sha256(hash_.data(), reinterpret_cast<const std::uint8_t*>(protocol.data()), protocol.size());
  }
  chain_.bytes = hash_;
  mix_hash(prologue);
}

void SymmetricState::mix_hash(Bytes data) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  crypto_hash_sha256_update(&state, hash_.data(), hash_.size());
  crypto_hash_sha256_update(&state, data.data(), data.size());
  crypto_hash_sha256_final(&state, hash_.data());
}

void SymmetricState::mix_key(Bytes material) {
  const auto [chain, key] = hkdf(chain_, material);
  chain_ = chain;
  key_ = key;
  nonce_ = 0;
}

void SymmetricState::mix_key_and_hash(const Secret& material) {
  const auto [chain, second] = hkdf(chain_, material.bytes);
  key_ = hmac(hmac(chain_, {material.bytes}), {second.bytes, std::array<std::uint8_t, 1>{3}});
  chain_ = chain;
  mix_hash(second.bytes);
  nonce_ = 0;
}

bool SymmetricState::mix_exchange(const Secret& ours, const PublicKey& theirs) {
  Secret shared;
  if (crypto_scalarmult_curve25519(shared.bytes.data(), ours.bytes.data(), theirs.data()) != 0) return false;
  mix_key(shared.bytes);
  return true;
}

void SymmetricState::encrypt_and_hash(Bytes plain, std::span<std::uint8_t> out) {
  encrypt(key_, nonce_++, hash_, plain, out.data());
  mix_hash(out.first(plain.size() + kTagSize));
}

bool SymmetricState::decrypt_and_hash(Bytes sealed, std::uint8_t* out) {
  if (!decrypt(key_, nonce_, hash_, sealed, out)) return false;
  ++nonce_;
  mix_hash(sealed);
  return true;
}

SessionKeys SymmetricState::split(bool initiator) const {
  const auto [first, second] = hkdf(chain_, {});
  return initiator ? SessionKeys{first, second} : SessionKeys{second, first};
}

Psk psk_of(std::string_view text) {
  if (text.empty()) return std::nullopt;
  start_sodium();
  Secret psk;
  crypto_hash_sha256(psk.bytes.data(), reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  return psk;
}

TaggedInitiation tag_initiation(Bytes prologue, const Secret& psk, const Initiation& initiation) {
  TaggedInitiation tagged{};
  store(tagged.data(), initiation);
  after_initiation(prologue, psk, initiation, &tagged[kKeySize]);
  return tagged;
}

Initiator::Initiator(Bytes prologue, const Psk& psk)
    : ephemeral_(KeyPair::generate()),
      state_(after_initiation(prologue, psk, ephemeral_.public_key)),
      has_psk_(psk.has_value()) {}

std::optional<SessionKeys> Initiator::finish(const Response& response, PublicKey& responder) const {
  SymmetricState state = state_;
  const auto theirs = load<PublicKey>(response.data());
  mix_ephemeral(state, theirs, has_psk_);
  std::uint8_t no_payload = 0;
  const bool authentic =
      state.mix_exchange(ephemeral_.secret, theirs) &&
      state.decrypt_and_hash(Bytes(response).subspan(kIdentityAt, kPayloadAt - kIdentityAt), responder.data()) &&
      state.mix_exchange(ephemeral_.secret, responder) &&
      state.decrypt_and_hash(Bytes(response).subspan(kPayloadAt), &no_payload);
  return authentic ? std::optional(state.split(true)) : std::nullopt;
}

std::optional<SessionKeys> respond(Bytes prologue, const KeyPair& identity, const Initiation& initiation,
                                   Response& response, const Psk& psk) {
  SymmetricState state = after_initiation(prologue, psk, initiation);
  const KeyPair ephemeral = KeyPair::generate();
  store(response.data(), ephemeral.public_key);
  mix_ephemeral(state, ephemeral.public_key, psk.has_value());
  if (!state.mix_exchange(ephemeral.secret, initiation)) return std::nullopt;
  state.encrypt_and_hash(identity.public_key, std::span(response).subspan(kIdentityAt));
  if (!state.mix_exchange(identity.secret, initiation)) return std::nullopt;
  state.encrypt_and_hash({}, std::span(response).subspan(kPayloadAt));
  return state.split(false);
}

}  // namespace replicate::impl::noise
