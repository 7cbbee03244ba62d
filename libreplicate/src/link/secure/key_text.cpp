// The C functions that make encryption keys, and write and parse them as text. The text of a key is a label that names
// the curve and says whether it is secret or public, then a colon, then the bytes in hexadecimal.
#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <replicate/c/encryption.h>
#include <sodium.h>

#include "base/error.h"
#include "base/utf8.h"
#include "link/random.h"
#include "link/secure/noise.h"

namespace replicate::impl {
namespace {

constexpr std::string_view kSecretLabel = "x25519-secret:";
constexpr std::string_view kPublicLabel = "x25519-public:";
constexpr std::size_t kDigits = 2 * noise::kKeySize;
static_assert(sizeof(rep_key_text) == kSecretLabel.size() + kDigits + 1);

rep_key_text write_key(std::string_view label, const std::uint8_t* bytes) {
  rep_key_text result{};
  std::ranges::copy(label, result.text);
  sodium_bin2hex(&result.text[label.size()], kDigits + 1, bytes, noise::kKeySize);
  return result;
}

// The text of a key file in lower case, without its comments. It is wiped when it is destroyed. A key is ASCII, so
// dropping the zero bytes is all that UTF-16 needs.
class KeyFileText {
 public:
  explicit KeyFileText(rep_text given) {
    text_.reserve(given.size);  // Growing would leave copies of the key in freed memory.
    bool comment = false;
    for (const char next : std::string_view(given.data, given.size)) {
      if (next == '\n' || next == '\r') comment = false;
      if (next == '#' || (next == '/' && text_.ends_with('/'))) comment = true;
      if (!comment && next != '\0') text_ += ascii_lower(next);
    }
  }
  KeyFileText(const KeyFileText&) = delete;
  ~KeyFileText() { sodium_memzero(text_.data(), text_.size()); }

  std::string_view text() const { return text_; }

 private:
  std::string text_;
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view first_word(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz"));
}

Error explain_absence(std::string_view text, std::string_view label) {
  const char* found = "there is no key";
  if (has(text, kPublicLabel)) found = "this is a public key, but the secret one is needed";
  if (has(text, "-----begin") || has(text, "ed25519")) found = "this is a key of another kind";
  return {REP_INVALID, fmt::format("{}; expected \"{}\" and {} hexadecimal digits", found, label, kDigits)};
}

// Finds the key after `label`, whatever other text surrounds it. The label may occur several times, but only with the
// same key.
Error read_key(rep_text given, std::string_view label, std::uint8_t* bytes) {
  const KeyFileText content(given);
  std::string_view text = content.text();
  if (label == kPublicLabel && has(text, kSecretLabel)) {
    return {REP_INVALID, "this is a secret key, which must stay on the server; the public one is needed"};
  }
  if (!has(text, label)) return explain_absence(text, label);

  std::string_view digits;
  while (has(text, label)) {
    text.remove_prefix(text.find(label) + label.size());
    const std::string_view word = first_word(text);
    if (const std::size_t bad = word.find_first_not_of("0123456789abcdef"); bad != std::string_view::npos) {
      return {REP_INVALID, fmt::format("character {} after \"{}\" is not a hexadecimal digit", bad + 1, label)};
    }
    if (word.size() != kDigits) {
      return {REP_INVALID, fmt::format("the key has {} digits in a row instead of {}", word.size(), kDigits)};
    }
    if (!digits.empty() && word != digits) return {REP_INVALID, "there is more than one key; put # before the others"};
    digits = word;
  }
  sodium_hex2bin(bytes, noise::kKeySize, digits.data(), digits.size(), nullptr, nullptr, nullptr);
  return {};
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

rep_secret_key rep_secret_key_generate() noexcept {
  rep_secret_key key{};
  fill_random(key.bytes);
  return key;
}

rep_public_key rep_public_key_of(const rep_secret_key* key) noexcept {
  noise::Secret secret;
  store(secret.bytes.data(), *key);
  return load<rep_public_key>(noise::KeyPair::of(secret).public_key.data());
}

rep_key_text rep_secret_key_text(const rep_secret_key* key) noexcept { return write_key(kSecretLabel, key->bytes); }
rep_key_text rep_public_key_text(const rep_public_key* key) noexcept { return write_key(kPublicLabel, key->bytes); }

rep_error* rep_secret_key_parse(rep_text text, rep_secret_key* key) noexcept {
  return release(read_key(text, kSecretLabel, key->bytes));
}

rep_error* rep_public_key_parse(rep_text text, rep_public_key* key) noexcept {
  return release(read_key(text, kPublicLabel, key->bytes));
}
