// Small parsers for the text that people type into options, variables and config files. They run as a program starts.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "libreplicate/src/common/parse_real.h"

namespace replicate::cli {

// Removes white space from both ends, including no-break spaces, byte order marks and DOS's end-of-file character.
std::string_view trimmed(std::string_view text);
// Keeps only letters and digits, in lower case, so that "Max_Clients" and "max-clients" are the same name.
std::string normalised_name(std::string_view name);
// Parses true, yes, on or 1, or their opposites, in any case. Returns nothing for any other text.
std::optional<bool> switch_value(std::string_view text);

// Splits text at spaces and tabs, except inside quotes. A backslash is an ordinary character, as Windows paths need.
// Throws UsageError for an unclosed quote.
std::vector<std::string> split_words(const std::string& text);
// The inverse of `split_words`.
std::string join_words(std::span<const std::string> words);

// Reads a decimal integer or double that is the whole text. Returns nothing if it is not one, or does not fit.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if constexpr (std::is_integral_v<Number>) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
  } else {
    return common::parse_real(text);
  }
}

}  // namespace replicate::cli
