// Reads and checks the parameters of a request to the inspector's API. The handlers use it on the tick thread.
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

// A handler throws this to refuse a request. It becomes a reply with that status and one line of text.
struct RequestError : std::runtime_error {
  RequestError(unsigned code, const std::string& message) : std::runtime_error(message), status(code) {}
  unsigned status;
};

constexpr unsigned kBadRequest = 400;
constexpr unsigned kNotFound = 404;
constexpr unsigned kConflict = 409;

// Each function throws a RequestError that names the parameter, if the parameter is malformed.
class Query {
 public:
  explicit Query(const http::Request& request) : request_(request) {}

  std::optional<std::string_view> text(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;
  std::uint64_t required_number(std::string_view name) const;
  // Reads the parameter `box`: left, bottom, right and top.
  std::optional<std::array<float, 4>> box() const;
  // Reads the parameter `client`, which must be there and must name a connection.
  Connection client(World world) const;

 private:
  const http::Request& request_;
};

}  // namespace replicate::server::inspector
