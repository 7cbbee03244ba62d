#include "server/inspector/query.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "cli/text.h"

namespace replicate::server::inspector {

std::optional<std::string_view> Query::text(std::string_view name) const {
  const auto found = request_.query.find(name);
  if (found == request_.query.end()) return std::nullopt;
  return found->second;
}

std::optional<std::uint64_t> Query::number(std::string_view name) const {
  const std::optional<std::string_view> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<std::uint64_t> value = cli::parse_number<std::uint64_t>(*given);
  if (!value) throw RequestError(kBadRequest, fmt::format("{} must be a whole number of up to 64 bits", name));
  return value;
}

std::uint64_t Query::required_number(std::string_view name) const {
  if (const std::optional<std::uint64_t> value = number(name)) return *value;
  throw RequestError(kBadRequest, fmt::format("{} is missing", name));
}

std::optional<std::array<float, 4>> Query::box() const {
  std::optional<std::string_view> rest = text("box");
  if (!rest) return std::nullopt;
  std::array<float, 4> box{};
  bool valid = std::ranges::count(*rest, ',') == 3;
  for (float& edge : box) {
    const std::string_view part = rest->substr(0, rest->find(','));
    const std::optional<double> value = cli::parse_number<double>(part);
    valid = valid && value && std::abs(*value) <= std::numeric_limits<float>::max();
    if (valid) edge = static_cast<float>(*value);
    rest->remove_prefix(std::min(rest->size(), part.size() + 1));
  }
  if (!valid || box[0] > box[2] || box[1] > box[3]) {
    throw RequestError(kBadRequest, "box must be four finite numbers: left,bottom,right,top");
  }
  return box;
}

Connection Query::client(World world) const {
  const Connection connection{required_number("client")};
  if (!world.stats(connection)) throw RequestError(kNotFound, fmt::format("there is no client {}", connection.id));
  return connection;
}

}  // namespace replicate::server::inspector
