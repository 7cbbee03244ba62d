// The library's UTF-8 functions. Hosts and clients check every string that they write or receive, and clean a peer's
// text before they log it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/unicode.h"

namespace replicate::impl {

// NOLINTBEGIN(misc-unused-using-decls)
using common::ascii_lower;
using common::Character;
using common::first_character;
using common::is_control;
using common::is_utf8;
using common::valid_utf8_prefix;
// NOLINTEND(misc-unused-using-decls)

// Makes a peer's text safe for one line of a log. The result has at most `limit` bytes, and a question mark in place of
// each control character and each byte that is not UTF-8.
std::string printable(std::string_view text, std::size_t limit = 256);

}  // namespace replicate::impl
