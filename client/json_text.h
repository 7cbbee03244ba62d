// Cuts up the library's JSON for display, and keeps its numbers and strings as they were written. `watch` uses it for
// each line that it prints, and `compare` for each mismatch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace replicate::client {

// Returns each `"name":value` of an object that the library wrote, in order. An empty text has none.
std::vector<std::string_view> members_of(std::string_view object);

// Cuts the text to a length that a person can read, between two characters. It adds "..." if anything was left off.
std::string shortened(std::string_view text);

}  // namespace replicate::client
