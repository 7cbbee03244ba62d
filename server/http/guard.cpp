#include "server/http/guard.h"

#include <algorithm>

#include <fmt/core.h>
#include <replicate/token.h>
#include <sodium.h>

#include "cli/process.h"
#include "cli/secret_file.h"
#include "server/http/routes.h"

namespace replicate::server::http {
namespace {

constexpr std::size_t kShortestToken = 16;
constexpr std::size_t kLongestToken = 4096;

bool made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

// Extracts the token from text. The token's file and the Authorization header are both read with this, so whatever is
// in the file may be pasted into the header.
std::string token_in(std::string_view text) {
  std::string token;
  for (const std::string& part : split_tokens(text)) token += part;
  return token;
}

std::string read_token(const std::string& path) {
  std::string token = token_in(cli::read_secret_file("--http-token", path));
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw cli::UsageError(fmt::format("the token in {} must be printable ASCII, to fit in an HTTP header", path));
  }
  if (token.size() < kShortestToken || token.size() > kLongestToken) {
    throw cli::UsageError(fmt::format("the token in {} has {} characters, and needs from {} to {}", path, token.size(),
                                      kShortestToken, kLongestToken));
  }
  return token;
}

// Digests are compared, so that the time taken does not even show the token's length.
std::array<unsigned char, 32> digest(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> bytes{};
  crypto_hash_sha256(bytes.data(), reinterpret_cast<const unsigned char*>(text.data()), text.size());
  return bytes;
}

// Returns the name in a Host header: in lower case, without the port or a final dot.
std::string host_name(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && made_of(host.substr(colon + 1), "0123456789")) host = host.substr(0, colon);
  if (host.ends_with('.')) host.remove_suffix(1);
  return lower_case(host);
}

// A browser never looks up a name of this form, so nobody's DNS can point it here.
bool is_ip_literal(std::string_view name) {
  if (!name.starts_with('[')) return made_of(name, "0123456789.");
  return name.ends_with(']') && made_of(name.substr(1, name.size() - 2), "0123456789abcdef:.");
}

std::string_view header(const Request& request, std::string_view name) {
  const auto found = request.headers.find(name);
  return found != request.headers.end() ? found->second : std::string_view();
}

// Both schemes are accepted, since the page is https where a proxy stands in front of the server.
bool is_same_origin(const Request& request) {
  if (!request.headers.contains("origin")) return true;
  const std::string origin = lower_case(header(request, "origin"));
  const std::string host = lower_case(header(request, "host"));
  return origin == "http://" + host || origin == "https://" + host;
}

std::string bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view value = header(request, "authorization");
  return lower_case(value).starts_with(kScheme) ? token_in(value.substr(kScheme.size())) : "";
}

}  // namespace

Guard::Guard(const Options& options) {
  if (options.token_file) token_digest_ = digest(read_token(*options.token_file));
  for (const std::string& host : options.hosts) {
    const std::string& name = hosts_.emplace_back(host_name(host));
    if (made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") || is_ip_literal(name)) continue;
    throw cli::UsageError(fmt::format("--http-host needs one name, such as game.example.com, not '{}'", host));
  }
}

bool Guard::knows(std::string_view host) const {
  const std::string name = host_name(host);
  return is_ip_literal(name) || std::ranges::find(hosts_, name) != hosts_.end();
}

std::optional<Response> Guard::refusal(const Request& request) const {
  // These two paths are open to all, because probes and scrapers may reach the server by any name.
  if (request.path == "/healthz" || request.path == "/metrics") return std::nullopt;
  if (!knows(header(request, "host"))) {
    return text_response(403, "Host must be an IP address, localhost, or a name given to the server by --http-host");
  }
  if (!is_same_origin(request)) return text_response(403, "Origin must match Host");
  return request.path.starts_with(kApiPrefix) ? api_refusal(request) : std::nullopt;
}

std::optional<Response> Guard::api_refusal(const Request& request) const {
  if (header(request, "sec-fetch-site") == "cross-site") return text_response(403, "other sites may not use this");
  if (token_digest_ &&
      sodium_memcmp(digest(bearer_token(request)).data(), token_digest_->data(), token_digest_->size()) != 0) {
    return text_response(401, "this needs Authorization: Bearer, and the token in the server's --http-token file",
                         {{"WWW-Authenticate", "Bearer"}});
  }
  if (request.method != "GET" && header(request, "x-replicate") != "1") {
    return text_response(403, "a request that changes something needs the header X-Replicate: 1");
  }
  return std::nullopt;
}

void add_browser_policy(Response& response) {
  response.headers.insert({
      {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},
  });
}

}  // namespace replicate::server::http
