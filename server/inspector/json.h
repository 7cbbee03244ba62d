// The inspector's conventions for JSON, on top of Boost.JSON. The formatters of its replies use them, mostly on the
// HTTP thread.
#pragma once

#include <cstdint>

#include <boost/json/value.hpp>

#include "server/http/exchange.h"

namespace replicate::server::inspector {

namespace json = boost::json;

// Rounds to seven digits, since a float that is widened to a double would show digits that it never had. A whole number
// of up to seven digits becomes an integer. NaN and infinity, which JSON lacks, become null.
json::value json_real(double value);
// An id is a string, since JavaScript's numbers do not hold 64 bits. The id 0 is null.
json::value json_id(std::uint64_t id);

// Makes an array of what `describe` returns for each item.
template <class Items, class Describe>
json::array json_array(const Items& items, Describe describe) {
  json::array array;
  array.reserve(items.size());
  for (const auto& item : items) array.emplace_back(describe(item));
  return array;
}

http::Response json_response(const json::object& body);

}  // namespace replicate::server::inspector
