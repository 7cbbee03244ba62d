#include "name_lookup.h"

#include <algorithm>
#include <memory>
#include <string>
#include <system_error>
#include <thread>

#include <netdb.h>

namespace replicate::web_impl {
namespace {

// RFC 6761 fixes the meaning of "localhost".
std::vector<SocketAddress> known_addresses(const Url& url) {
  std::vector<SocketAddress> addresses;
  const bool local = url.host == "localhost";
  for (const std::string& host : local ? std::vector<std::string>{"127.0.0.1", "::1"} : std::vector{url.host}) {
    if (const auto address = SocketAddress::parse(host, url.port)) addresses.push_back(*address);
  }
  return addresses;
}

void alternate_families(std::vector<SocketAddress>& addresses) {
  for (auto at = addresses.begin(); at != addresses.end(); ++at) {
    const auto other =
        std::find_if(at, addresses.end(), [&](const auto& next) { return next.family() != at->family(); });
    if (other != addresses.end()) std::rotate(at + 1, other, other + 1);
  }
}

}  // namespace

NameAnswer look_up(const Url& url) {
  NameAnswer answer{known_addresses(url)};
  if (!answer.addresses.empty()) return answer;
  addrinfo hints{};
  hints.ai_socktype = SOCK_DGRAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* found = nullptr;
  if (const int status = getaddrinfo(url.host.c_str(), std::to_string(url.port).c_str(), &hints, &found); status != 0) {
    answer.error = {Code::Unreachable,
                    "no address is known for the name \"" + url.host + "\": " + gai_strerror(status)};
    return answer;
  }
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    answer.addresses.emplace_back(entry->ai_addr, entry->ai_addrlen);
  }
  freeaddrinfo(found);
  alternate_families(answer.addresses);
  return answer;
}

NameLookup::NameLookup(const Url& url) {
  const auto promise = std::make_shared<std::promise<NameAnswer>>();
  answer_ = promise->get_future();
  if (!known_addresses(url).empty()) {
    promise->set_value(look_up(url));
    return;
  }
  try {
    std::thread([promise, url] { promise->set_value(look_up(url)); }).detach();
  } catch (const std::system_error& error) {
    promise->set_value(
        {.error = {Code::System, "no thread could be started to look up \"" + url.host + "\": " + error.what()}});
  }
}

Error check_host(const Url& url, bool listen) {
  const auto address = SocketAddress::parse(url.host, url.port);
  // The resolver would read "10.1" as 10.0.0.1, and ask a name server about "300.0.0.1".
  const bool ipv6 = url.host.find(':') != std::string::npos;
  if (!address && (ipv6 || url.host.find_first_not_of("0123456789.") == std::string::npos)) {
    return {Code::Invalid, "\"" + url.host + "\" is not an " + (ipv6 ? "IPv6" : "IPv4") + " address"};
  }
  if (listen) return {};
  if (address && address->is_any()) {
    return {Code::Invalid, "that is not the address of one machine; this one is 127.0.0.1 or [::1]"};
  }
  return url.port != 0 ? Error() : Error(Code::Invalid, "port 0 can only be listened on");
}

}  // namespace replicate::web_impl
