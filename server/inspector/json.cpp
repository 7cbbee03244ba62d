#include "server/inspector/json.h"

#include <cmath>

#include <fmt/core.h>

namespace replicate::server::inspector {

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char next : text) {
    if (next == '"' || next == '\\') json += '\\';
    if (static_cast<unsigned char>(next) < 0x20) {
      json += fmt::format("\\u{:04x}", static_cast<int>(next));
    } else {
      json += next;
    }
  }
  return json + '"';
}

std::string json_real(double value) { return std::isfinite(value) ? fmt::format("{:.7g}", value) : "null"; }

std::string json_id(std::uint64_t id) { return id != 0 ? fmt::format("\"{}\"", id) : "null"; }

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
  if (!members_.empty()) members_ += ',';
  members_.append(json_text(name)).append(":").append(json);
  return *this;
}

}  // namespace replicate::server::inspector
