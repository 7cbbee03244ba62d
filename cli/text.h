// Small parsers for the text that people type into options, variables and config files. They run as a program starts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace replicate::cli
