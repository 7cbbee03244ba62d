// Text as people save and type it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::cli {

// Without white space at either end, a non-breaking space included.
std::string_view trimmed(std::string_view text);
// In lower case and with only letters and digits, so that "Max_Clients" and "max-clients" are the same name.
std::string normalised_name(std::string_view name);
// True, yes, on or 1, or their opposites, in any case.
std::optional<bool> switch_value(std::string_view text);

// Quotes hold a word together. A backslash is itself, as Windows paths need. Throws UsageError.
std::vector<std::string> split_words(const std::string& text);
std::string join_words(std::span<const std::string> words);

}  // namespace replicate::cli
