#include "server/inspector/json.h"

#include <cmath>
#include <string>

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "libreplicate/src/common/parse_real.h"

namespace replicate::server::inspector {

json::value json_real(double value) {
  if (!std::isfinite(value)) return nullptr;
  value = common::parse_real(fmt::format("{:.7g}", value)).value_or(value);
  if (std::abs(value) < 1e7 && value == std::trunc(value)) return static_cast<std::int64_t>(value);
  return value;
}

json::value json_id(std::uint64_t id) { return id != 0 ? json::value(std::to_string(id)) : json::value(); }

http::Response json_response(const json::object& body) { return {200, "application/json", json::serialize(body)}; }

}  // namespace replicate::server::inspector
