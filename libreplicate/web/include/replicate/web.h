// Endpoints for WebTransport and WebSocket, which reach browsers and IPv6. They are in the optional library
// replicate::web. Give one to `Host::listen` or `Client::connect` before the frames begin. c/web.h gives the full
// contract of each call.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/c/web.h>
#include <replicate/encryption.h>
#include <replicate/endpoint.h>

namespace replicate {

struct WebConfig {
  // For listening: the path of a PEM file with the server's certificate and the rest of its chain. The files are read
  // again within a second of a change. If this is empty, the context makes a short-lived certificate and renews it.
  std::string certificate_file = {};
  // The path of a PEM file with that certificate's key. If this is empty, the key is looked for in `certificate_file`.
  std::string certificate_key_file = {};
  // For listening: the origins whose pages may connect, such as "https://game.example". With none, every page may.
  std::vector<std::string> origins = {};
  // For connecting: the SHA-256 hashes of the certificates to accept, each as 64 hexadecimal digits. If there are any,
  // no other certificate is accepted.
  std::vector<std::string> certificate_hashes = {};
  // For connecting: the path of a PEM file with the authorities to trust in place of the system's.
  std::string authority_file = {};
};

// What several endpoints share: a server's certificate and allowed origins, and the certificates that a client trusts.
// Copies refer to one context. A bad option or file is reported by each listen or connect that needs it.
class WebContext {
 public:
  explicit WebContext(const WebConfig& config = {}) {
    const std::vector<rep_text> origins = texts(config.origins);
    const std::vector<rep_text> hashes = texts(config.certificate_hashes);
    auto raw = detail::sized<rep_web_config>();
    raw.certificate_file = detail::text(config.certificate_file);
    raw.certificate_key_file = detail::text(config.certificate_key_file);
    raw.origins = origins.data();
    raw.origin_count = origins.size();
    raw.certificate_hashes = hashes.data();
    raw.certificate_hash_count = hashes.size();
    raw.authority_file = detail::text(config.authority_file);
    handle_.reset(rep_web_context_create(&raw), rep_web_context_free);
  }

  // Returns the hashes by which a client can accept the server's certificate: that of the one in use, and that of the
  // next if the context makes its own. There are none until a host listens on a wss:// or webtransport:// endpoint.
  std::vector<std::string> certificate_hashes() const {
    std::vector<rep_certificate_hash> raw;
    for (std::size_t count = 2; count != raw.size();) {
      raw.resize(count);
      count = rep_web_certificate_hashes(handle(), raw.data(), raw.size());
    }
    std::vector<std::string> hashes;
    hashes.reserve(raw.size());
    for (const rep_certificate_hash& hash : raw) hashes.emplace_back(hash.text);
    return hashes;
  }

  const rep_web_context* handle() const { return handle_.get(); }

 private:
  static std::vector<rep_text> texts(const std::vector<std::string>& strings) {
    std::vector<rep_text> list;
    list.reserve(strings.size());
    for (const std::string& string : strings) list.push_back(detail::text(string));
    return list;
  }

  std::shared_ptr<rep_web_context> handle_;
};

// Makes the endpoint at "SCHEME://HOST:PORT", which a path may follow. SCHEME is webtransport, wss or ws. HOST is a
// name, an IPv4 address, or an IPv6 address in brackets. A bad address is reported by the listen or connect that uses
// it.
//
// Listen on the host "[::]" to be reached from other machines by IPv6 and IPv4, and on port 0 to have the system choose
// a port. Give a host's endpoints one context, so that a page can learn of WebTransport from the WebSocket listener.
inline Endpoint web(std::string_view address, const Encryption& options = {},
                    const WebContext& context = WebContext()) {
  const rep_encryption raw = detail::raw(options);
  return Endpoint(rep_web(detail::text(address), &raw, context.handle()));
}

}  // namespace replicate
