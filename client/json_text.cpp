#include "client/json_text.h"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>

namespace replicate::client {
namespace {

namespace json = boost::json;

// The length of the JSON value that `text` begins with.
std::size_t value_size(std::string_view text) {
  json::parse_options options;
  options.max_depth = text.size();  // A schema's structs may nest deeper than the default allows.
  json::monotonic_resource memory;
  json::parser parser({}, options);
  parser.reset(&memory);
  return parser.write_some(text.data(), text.size());
}

}  // namespace

// The parser only finds where each name and value ends. Writing the parsed values out again would change their
// spelling: Boost.JSON writes 1.5 as 1.5E0, and does not escape the characters that reverse a line's direction.
std::vector<std::string_view> members_of(std::string_view object) {
  std::vector<std::string_view> members;
  // The library writes no white space, so one brace or comma stands before each member, and one colon within it.
  while (object.size() > 1 && object[1] == '"') {
    object.remove_prefix(1);
    const std::size_t value_at = value_size(object) + 1;
    members.push_back(object.substr(0, value_at + value_size(object.substr(value_at))));
    object.remove_prefix(members.back().size());
  }
  return members;
}

std::string shortened(std::string_view text) {
  std::size_t size = 240;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80U) --size;
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace replicate::client
