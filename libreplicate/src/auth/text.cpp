#include "auth/text.h"

#include <algorithm>
#include <array>

#include <sodium.h>

#include "base/utf8.h"
#include "common/decode_text.h"

namespace replicate::impl {
namespace {

// The length of an Ed25519 signature in base64url.
constexpr std::size_t kSignatureLetters = 86;

std::string encode(std::string_view bytes, int variant) {
  std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
  sodium_bin2base64(text.data(), text.size(), unsigned_data(bytes), bytes.size(), variant);
  text.pop_back();
  return text;
}

bool is_word(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, {}, ascii_lower);
}

std::size_t separator_size(std::string_view text) {
  if (text.starts_with("\\n") || text.starts_with("\\r")) return 2;
  return std::string_view(" \t\n\v\f\"'`,;").find(text.front()) != std::string_view::npos ? 1 : 0;
}

}  // namespace

std::string to_base64url(std::string_view bytes) { return encode(bytes, sodium_base64_VARIANT_URLSAFE_NO_PADDING); }
std::string to_base64(std::string_view bytes) { return encode(bytes, sodium_base64_VARIANT_ORIGINAL); }

std::optional<std::string> from_base64url(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(), nullptr,
                        &size, nullptr, sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  // Encoding the bytes again makes the check strict, whatever a version of libsodium lets through.
  if (to_base64url(bytes) != text) return std::nullopt;
  return bytes;
}

std::optional<std::string> from_any_base64(std::string text) {
  while (text.ends_with('=')) text.pop_back();
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return from_base64url(text);
}

std::string clean_pasted_text(std::string_view bytes) {
  // A byte order mark lands in the middle when files are joined. Control-Z ends a file that DOS tools have joined.
  constexpr std::array<std::string_view, 8> kStrays = {"\xef\xbb\xbf", "\xc2\xa0",     "\xe2\x80\x8b", "\xe2\x80\x98",
                                                       "\xe2\x80\x99", "\xe2\x80\x9c", "\xe2\x80\x9d", "\x1a"};
  std::string text = common::decode_text(bytes);
  for (const std::string_view stray : kStrays) {
    for (std::size_t at = text.find(stray); at != std::string::npos; at = text.find(stray, at)) {
      std::fill_n(&text[at], stray.size(), ' ');
    }
  }
  return text;
}

std::size_t comment_size(std::string_view text) {
  constexpr std::size_t kLongestFence = 16;
  // Two slashes start a comment only before a space, since base64 may begin with them. Backticks are a fence only on a
  // short line, since they may also quote a key.
  const bool fence = text.starts_with("```") && text.substr(0, kLongestFence).find('\n') != std::string_view::npos;
  return fence || text.starts_with('#') || text.starts_with("// ") ? std::min(text.find('\n'), text.size()) : 0;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    std::size_t size = separator_size(text);
    if (const std::size_t comment = comment_size(text)) {
      size = comment;
    } else if (size == 0) {
      while (size < text.size() && separator_size(text.substr(size)) == 0) ++size;
      words.push_back(text.substr(0, size));
    }
    text.remove_prefix(size);
  }
  return words;
}

// A token that is wrapped over several lines looks like several words. So words are joined until the token has a whole
// signature, or until a third dot shows that another token has begun.
std::vector<std::string> find_tokens(std::string_view bytes) {
  const std::string text = clean_pasted_text(bytes);
  std::vector<std::string> tokens;
  std::ptrdiff_t dots = 0;
  bool open = false;
  for (const std::string_view word : words_of(text)) {
    if (!open && (is_word(word, "bearer") || is_word(word, "authorization:"))) continue;
    const std::ptrdiff_t more_dots = std::ranges::count(word, '.');
    if (!open || dots + more_dots > 2) {
      tokens.emplace_back();
      dots = 0;
    }
    std::string& token = tokens.back();
    token += word;
    dots += more_dots;
    open = dots < 2 || token.size() - token.rfind('.') <= kSignatureLetters;
  }
  return tokens;
}

}  // namespace replicate::impl
