// Reshapes a schema's names, comments and bytes for the writers of C# and TypeScript.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace replicate::generator {

// Whether `text` has only letters, digits and underscores, and starts with no digit.
bool is_ascii_identifier(std::string_view text);
// Anything but a letter or a digit separates words. With `lower_capitals`, TOO_FAR becomes TooFar and not TOOFAR. The
// result starts with a letter.
std::string pascal_case(std::string_view name, bool lower_capitals = false);
// `name` must be in PascalCase.
std::string camel_case(std::string name);
// Appends underscores to the name until it is not in `taken`, and then adds it.
std::string claim_name(std::string name, std::set<std::string>& taken);

// Removes the first character from the text. A byte that is not UTF-8 gives U+FFFD.
std::uint32_t take_character(std::string_view& text);
// Replaces whatever would end a comment's line, or is not UTF-8, with a space.
std::string one_line(std::string_view utf8);
std::vector<std::string> base64_lines(impl::Bytes bytes);

}  // namespace replicate::generator
