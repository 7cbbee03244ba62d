// Text as people save and type it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace replicate::cli {

// A file's bytes without a byte order mark. UTF-16 becomes UTF-8, and anything else stays as it is.
std::string decode_text(std::string_view bytes);
// The index of the first byte that does not begin a valid UTF-8 character where one should begin.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);
// Without white space at either end, a non-breaking space included.
std::string_view trimmed(std::string_view text);
// In lower case and with only letters and digits, so that "Max_Clients" and "max-clients" are the same name.
std::string squashed(std::string_view name);
// True, yes, on or 1, or their opposites, in any case.
std::optional<bool> switch_value(std::string_view text);
// How many letters must be added, removed or changed to make one of the other.
std::size_t edits_between(std::string_view a, std::string_view b);

// Quotes hold a word together. A backslash is itself, as Windows paths need. Throws UsageError.
std::vector<std::string> split_words(const std::string& text);
std::string join_words(std::span<const std::string> words);

}  // namespace replicate::cli
