#include "server/agones/messages.h"

#include <charconv>

#include <fmt/core.h>
#include <boost/json/parse.hpp>

namespace replicate::server::agones {
namespace {

namespace json = boost::json;

// Returns null if the text is not JSON.
json::value parse(std::string_view text) {
  boost::system::error_code ignored;
  return json::parse(text, ignored);
}

// Returns the string at a JSON Pointer, or an empty one if there is no string there.
std::string_view string_at(const json::value& root, std::string_view pointer) {
  boost::system::error_code ignored;
  const json::value* found = root.find_pointer(pointer, ignored);
  return found != nullptr && found->is_string() ? std::string_view(found->get_string()) : std::string_view();
}

bool read_count(std::string_view text, std::int64_t& count) {
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, count);
  return error == std::errc{} && rest == end && count >= 0;
}

}  // namespace

std::optional<GameServerState> read_game_server(std::string_view text) {
  const json::value root = parse(text);
  const std::string_view state = string_at(root, "/status/state");
  if (state.empty()) return std::nullopt;
  return GameServerState{state == "Allocated",
                         std::string(string_at(root, "/object_meta/annotations/agones.dev~1last-allocated"))};
}

std::optional<Counter> read_counter(std::string_view text) {
  const json::value root = parse(text);
  Counter counter;
  if (read_count(string_at(root, "/count"), counter.count) &&
      read_count(string_at(root, "/capacity"), counter.capacity))
    return counter;
  return std::nullopt;
}

std::string counter_update(std::int64_t difference, std::int64_t capacity) {
  return fmt::format(R"({{"countDiff":"{}","capacity":"{}"}})", difference, capacity);
}

}  // namespace replicate::server::agones
