// Base64, and the finding of tokens and keys in text that a person has pasted or saved. The rest of auth/ uses it
// whenever it reads a token or a key.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::impl {

inline const unsigned char* unsigned_data(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

template <class Array>
std::string_view as_chars(const Array& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string to_base64url(std::string_view bytes);
std::string to_base64(std::string_view bytes);
// Accepts only the one spelling that to_base64url gives: no padding, spaces or stray low bits.
std::optional<std::string> from_base64url(std::string_view text);
// Accepts both the standard and the URL alphabet, with or without padding.
std::optional<std::string> from_any_base64(std::string text);

// Decodes a saved file, and makes spaces of the invisible characters and curly quotes that pasting brings along.
std::string clean_pasted_text(std::string_view bytes);
// The length of the comment or Markdown fence that starts `text` and runs to the end of its line, or 0.
std::size_t comment_size(std::string_view text);
// Splits the text at white space, quotes, commas, semicolons and escaped line ends, and leaves out comments.
std::vector<std::string_view> words_of(std::string_view text);

// Returns each token in the text. rep_token_split describes what is accepted.
std::vector<std::string> find_tokens(std::string_view bytes);

}  // namespace replicate::impl
