#include "context.h"

#include <algorithm>
#include <utility>

#include "url.h"

namespace replicate::web_impl {
namespace {

// Parses each text, and keeps the first error.
template <class T>
std::vector<T> parse_each(const std::vector<std::string>& texts, Error (*parse)(std::string_view, T&), Error& first) {
  std::vector<T> values(texts.size());
  for (std::size_t i = 0; i < texts.size() && !first; ++i) first = parse(texts[i], values[i]);
  return values;
}

}  // namespace

Context::Context(const WebConfig& config, WallClock clock)
    : origins_(parse_each(config.origins, parse_origin, config_error_)),
      certificate_(config.certificate_file, config.certificate_key_file, std::move(clock)),
      trust_(parse_each(config.certificate_hashes, parse_certificate_hash, config_error_), config.authority_file) {
  if (config.certificate_file.empty() && !config.certificate_key_file.empty()) {
    config_error_ = {Code::Invalid, "a certificate's key was given without the certificate"};
  }
}

std::optional<std::string> Context::refuse_origin(std::optional<std::string_view> origin) const {
  if (!origin || origins_.empty()) return std::nullopt;
  std::string parsed;
  if (!parse_origin(*origin, parsed) && std::ranges::find(origins_, parsed) != origins_.end()) return std::nullopt;
  return "the server does not allow pages from the origin " + printable(*origin, 100);
}

std::shared_ptr<const void> Context::announce_webtransport(std::uint16_t port) {
  const auto announcement = std::make_shared<const std::uint16_t>(port);
  const std::scoped_lock lock(mutex_);
  std::erase_if(webtransport_ports_, [](const auto& old) { return old.expired(); });
  webtransport_ports_.emplace_back(announcement);
  return announcement;
}

std::string Context::discovery_document() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& announcement : webtransport_ports_) {
    const auto port = announcement.lock();
    if (!port) continue;
    std::string hashes;
    for (const Sha256& hash : certificate_.hashes_for_browsers()) {
      hashes += (hashes.empty() ? "\"" : ",\"") + to_hex(hash) + "\"";
    }
    return R"({"webtransport":{"port":)" + std::to_string(*port) + R"(,"certificateHashes":[)" + hashes + "]}}";
  }
  return "{}";
}

}  // namespace replicate::web_impl
