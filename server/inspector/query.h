// Reading the parameters of a request.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <replicate/world.h>

#include "server/http/exchange.h"

namespace replicate::server::inspector {

// Becomes a reply of one line.
struct RequestError : std::runtime_error {
  RequestError(unsigned code, const std::string& message) : std::runtime_error(message), status(code) {}
  unsigned status;
};

constexpr unsigned kBadRequest = 400;
constexpr unsigned kNotFound = 404;
constexpr unsigned kConflict = 409;

// Each call throws a Refusal that names the parameter, if that is malformed.
class Query {
 public:
  explicit Query(const http::Request& request) : request_(request) {}

  std::optional<std::string_view> text(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;
  std::uint64_t required_number(std::string_view name) const;
  // Left, bottom, right and top.
  std::optional<std::array<float, 4>> box() const;
  // The connection that `client` must name.
  Connection client(World world) const;

 private:
  const http::Request& request_;
};

}  // namespace replicate::server::inspector
