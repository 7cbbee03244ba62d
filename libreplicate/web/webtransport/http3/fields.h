// The header fields of a request or response: their compression with QPACK, and the rules that make them well formed.
// Neither side may use QPACK's dynamic table, since its capacity is left at 0. So each section stands alone.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "webtransport/http3/protocol.h"

namespace replicate::web_impl::http3 {

// The limit applies both to the compressed bytes and to the size as section 4.2.2 of RFC 9114 counts it.
constexpr std::size_t kMaxFieldSection = 8192;

struct Field {
  std::string name;
  std::string value;
};
using Fields = std::vector<Field>;

std::optional<std::string_view> find_field(const Fields& fields, std::string_view name);

// These write and read the payload of a HEADERS frame.
Buffer encode_fields(const Fields& fields);
Violation decode_fields(Bytes section, Fields& fields);

// The rules of sections 4.2 to 4.4 of RFC 9114, and those of RFC 9220 for an extended CONNECT.
bool is_valid_request(const Fields& fields);
// Returns nothing if the response is malformed.
std::optional<int> response_status(const Fields& fields);

}  // namespace replicate::web_impl::http3
