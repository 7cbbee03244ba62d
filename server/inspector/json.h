// Writing the inspector's replies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/http/exchange.h"

namespace replicate::server::inspector {

std::string json_text(std::string_view text);
// To seven digits, and null unless it is finite.
std::string json_real(double value);
// As a string, since JavaScript's numbers do not hold 64 bits. 0 is null.
std::string json_id(std::uint64_t id);

// `write` gives each item's JSON.
template <class Items, class Write>
std::string json_array(const Items& items, Write write) {
  std::string json = "[";
  for (const auto& item : items) {
    if (json.size() > 1) json += ',';
    json += write(item);
  }
  return json + ']';
}

class JsonObject {
 public:
  JsonObject& raw(std::string_view name, std::string_view json);
  JsonObject& text(std::string_view name, std::string_view value) { return raw(name, json_text(value)); }
  JsonObject& id(std::string_view name, std::uint64_t value) { return raw(name, json_id(value)); }
  JsonObject& count(std::string_view name, std::uint64_t value) { return raw(name, std::to_string(value)); }
  JsonObject& real(std::string_view name, double value) { return raw(name, json_real(value)); }
  JsonObject& flag(std::string_view name, bool value) { return raw(name, value ? "true" : "false"); }

  std::string str() const { return '{' + members_ + '}'; }
  http::Response response() const { return {200, "application/json", str()}; }

 private:
  std::string members_;
};

}  // namespace replicate::server::inspector
