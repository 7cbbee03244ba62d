#include "auth/keys.h"

#include <cstring>

#include <fmt/core.h>
#include <replicate/c/token.h>
#include <sodium.h>

#include "auth/jwk.h"
#include "auth/text.h"
#include "link/random.h"

// The helpers' errors have no subject, as in "is empty". The public functions put the key's name before them.
namespace replicate::impl {
namespace {

using namespace std::string_view_literals;
using Kind = FoundKey::Kind;

constexpr std::size_t kKeySize = 32;
constexpr auto kNowhere = std::string_view::npos;

// DER has one encoding for each value, so the structures of RFC 8410 are known by their first bytes.
constexpr auto kPublicPrefix = "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"sv;
constexpr auto kSecretPrefix = "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"sv;
// Version 2 of PKCS#8 may add attributes or the public key, which changes the length and the version. This part of the
// prefix stays the same.
constexpr auto kSecretMark = kSecretPrefix.substr(5);
constexpr auto kX25519 = "\x06\x03\x2b\x65\x6e"sv;

bool add_der(std::string_view der, std::vector<FoundKey>& keys) {
  if (der.starts_with(kPublicPrefix) && der.size() == kPublicPrefix.size() + kKeySize) {
    keys.push_back({Kind::Public, std::string(der.substr(kPublicPrefix.size()))});
    return true;
  }
  const std::size_t mark = der.find(kSecretMark);
  if (!der.starts_with('\x30') || mark > 7 || der.size() < mark + kSecretMark.size() + kKeySize) return false;
  keys.push_back({Kind::Secret, std::string(der.substr(mark + kSecretMark.size(), kKeySize))});
  return true;
}

// libsodium, Go and TweetNaCl keep a secret key as the seed followed by the public key.
bool is_seed_and_public_key(std::string_view bytes) {
  if (bytes.size() != 2 * kKeySize) return false;
  TokenPublicKey derived{};
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret{};
  crypto_sign_seed_keypair(derived.data(), secret.data(), unsigned_data(bytes));
  return bytes.substr(kKeySize) == as_chars(derived);
}

std::optional<std::string> from_hex(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(), ":", &size,
                     nullptr) != 0) {
    return std::nullopt;
  }
  return bytes.substr(0, size);
}

// Adds a key that is written as hex or base64, with no PEM or JSON around it. Returns false if the text is no such key.
bool add_bare(const std::string& text, std::vector<FoundKey>& keys) {
  std::optional<std::string> bytes = from_hex(text);
  if (!bytes) bytes = from_any_base64(text);
  if (!bytes) return false;
  if (bytes->size() == kKeySize) {
    keys.push_back({Kind::Unmarked, *bytes});
  } else if (is_seed_and_public_key(*bytes)) {
    keys.push_back({Kind::Secret, bytes->substr(0, kKeySize)});
  } else {
    return add_der(*bytes, keys);
  }
  return true;
}

// Adds every bare key in the text. Words are joined until they make a key, so a key may be wrapped over several lines.
Error add_all_bare(std::string_view text, std::vector<FoundKey>& keys) {
  constexpr std::size_t kLongest = 512;
  std::string pending;
  for (const std::string_view word : words_of(text)) {
    if (word.starts_with("ssh-")) return invalid("is an SSH key; give it as PEM, a JSON Web Key, hex or base64");
    if (word == "ED25519") break;  // What `openssl pkey -text` prints after the PEM.
    pending += word;
    if (pending.size() > kLongest) break;
    if (add_bare(pending, keys)) pending.clear();
  }
  if (pending.empty()) return {};
  return invalid("is not an Ed25519 key as PEM, as a JSON Web Key, or as 32 bytes in hex or base64");
}

std::string joined_words(std::string_view text) {
  std::string joined;
  for (const std::string_view word : words_of(text)) joined += word;
  return joined;
}

Error take_pem(std::string_view& text, std::vector<FoundKey>& keys) {
  constexpr auto kDashes = "-----"sv;
  const std::size_t body = text.find(kDashes, kDashes.size());
  const std::size_t end = text.find("-----END", body);
  const std::size_t last = end == kNowhere ? kNowhere : text.find(kDashes, end + kDashes.size());
  if (last == kNowhere || end < body + kDashes.size()) return invalid("is PEM that is cut short before its END line");
  const std::string label = joined_words(text.substr(0, body));
  const std::optional<std::string> der =
      from_any_base64(joined_words(text.substr(0, end).substr(body + kDashes.size())));
  text.remove_prefix(last + kDashes.size());

  if (label.find("ENCRYPTED") != kNowhere) return invalid("is a secret key under a password; `openssl pkey` opens it");
  if (label.find("OPENSSH") != kNowhere) return invalid("is a secret SSH key; make one with `openssl genpkey`");
  if (label.find("CERTIFICATE") != kNowhere) return invalid("is a certificate; `openssl x509 -pubkey` prints its key");
  if (!der) return invalid("is PEM whose base64 is damaged");
  if (add_der(*der, keys)) return {};
  if (der->find(kX25519) != kNowhere) return invalid("is an X25519 key, for encryption; tokens need an Ed25519 key");
  return invalid("is PEM, but not of a whole Ed25519 key; RSA and ECDSA keys cannot be used");
}

// Where the next PEM block or JSON value starts, outside comments.
std::size_t find_structure(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{' || text[at] == '[' || text.substr(at).starts_with("-----BEGIN")) return at;
    at += comment_size(text.substr(at));
  }
  return text.size();
}

// Finds every key in a file. The file is either one key in binary DER, or text with any mixture of PEM blocks, JSON Web
// Keys and bare keys.
Error find_keys(std::string_view bytes, std::vector<FoundKey>& keys) {
  start_sodium();
  if (add_der(bytes, keys)) return {};
  const std::string whole = clean_pasted_text(bytes);
  for (std::string_view text = whole; !text.empty();) {
    const std::size_t start = find_structure(text);
    if (Error error = add_all_bare(text.substr(0, start), keys)) return error;
    text.remove_prefix(start);
    if (text.empty()) break;
    if (Error error = text.front() == '-' ? take_pem(text, keys) : take_jwk(text, keys)) return error;
  }
  return keys.empty() ? invalid("is empty") : Error{};
}

Error check_public(const FoundKey& key) {
  if (key.kind == Kind::Secret) {
    return invalid(
        "is a secret key, which belongs on the backend alone; a server needs the public key, which "
        "`openssl pkey -pubout` prints");
  }
  if (crypto_core_ed25519_is_valid_point(unsigned_data(key.bytes)) == 1) return {};
  return invalid(key.kind == Kind::Public ? "is damaged: no Ed25519 key has those bytes"
                                          : "is not an Ed25519 public key; it may be the secret key, or mistyped");
}

std::string pem(std::string_view label, std::string_view prefix, std::string_view key) {
  return fmt::format("-----BEGIN {0} KEY-----\n{1}\n-----END {0} KEY-----\n", label,
                     to_base64(std::string(prefix).append(key)));
}

}  // namespace

Error read_token_public_keys(std::string_view text, std::vector<TokenPublicKey>& keys) {
  std::vector<FoundKey> found;
  if (Error error = find_keys(text, found)) return invalid("the token key " + error.message);
  if (found.size() > REP_MAX_TOKEN_KEYS) {
    return invalid(fmt::format("there are {} token keys, and the most is {}", found.size(), +REP_MAX_TOKEN_KEYS));
  }
  keys.resize(found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (Error error = check_public(found[i])) {
      const std::string name = found.size() == 1 ? "the token key" : fmt::format("token key {}", i + 1);
      return invalid(name + " " + error.message);
    }
    std::memcpy(keys[i].data(), found[i].bytes.data(), kKeySize);
  }
  return {};
}

Error read_token_seed(std::string_view text, TokenSeed& seed) {
  std::vector<FoundKey> found;
  if (Error error = find_keys(text, found)) return invalid("the signing key " + error.message);
  std::erase_if(found, [](const FoundKey& key) { return key.kind == Kind::Public; });
  if (found.empty()) return invalid("the signing key is a public key; minting a token takes the secret one");
  if (found.size() > 1) return invalid(fmt::format("there are {} signing keys; give only one", found.size()));
  std::memcpy(seed.data(), found.front().bytes.data(), kKeySize);
  return {};
}

std::string token_public_pem(const TokenPublicKey& key) { return pem("PUBLIC", kPublicPrefix, as_chars(key)); }
std::string token_secret_pem(const TokenSeed& seed) { return pem("PRIVATE", kSecretPrefix, as_chars(seed)); }

}  // namespace replicate::impl
