// Chooses the transport for an address that was given to a program. "HOST:PORT" is UDP, and a URL such as
// "wss://HOST:PORT" belongs to replicate::web.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/encryption.h>
#include <replicate/endpoint.h>

namespace replicate::cli {

// The members of a WebConfig, as the programs' options give them.
struct WebOptions {
  std::optional<std::string> certificate;
  std::optional<std::string> certificate_key;
  std::vector<std::string> origins;
  std::vector<std::string> certificate_hashes;
  std::optional<std::string> authority;
};

inline bool is_url(std::string_view address) { return address.find("://") != std::string_view::npos; }

using MakeEndpoint = std::function<Endpoint(std::string_view address)>;

// The endpoints that the result makes for URLs share one WebContext. In a build without replicate::web, listening on
// them or connecting to them fails with Code::Invalid.
MakeEndpoint endpoint_maker(const Encryption& encryption, const WebOptions& options = {});

}  // namespace replicate::cli
