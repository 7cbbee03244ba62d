#include "link/enet/name_lookup.h"

#include <system_error>
#include <thread>

#include <fmt/core.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#endif

#include "base/bytes.h"

namespace replicate::impl {

NameAnswer look_up(const std::string& name) {
#ifdef _WIN32
  // Winsock counts its users, and the link that asked may be gone before the answer comes.
  WSADATA winsock;
  const bool started = WSAStartup(MAKEWORD(2, 2), &winsock) == 0;
#endif
  addrinfo hints{};
  hints.ai_family = AF_INET;
  hints.ai_socktype = SOCK_DGRAM;
  addrinfo* found = nullptr;
  NameAnswer answer;
  if (const int status = getaddrinfo(name.c_str(), nullptr, &hints, &found); status != 0) {
    answer.error = {REP_UNREACHABLE,
                    fmt::format("no IPv4 address is known for the name \"{}\": {}", name, gai_strerror(status))};
  } else {
    answer.address = load<sockaddr_in>(found->ai_addr).sin_addr.s_addr;
    freeaddrinfo(found);
  }
#ifdef _WIN32
  if (started) WSACleanup();
#endif
  return answer;
}

void NameLookup::start(const std::string& name) {
  if (shared_ && shared_->name == name && (pending() || !answer().error)) return;
  shared_ = std::make_shared<Shared>();
  shared_->name = name;
  try {
    std::thread([shared = shared_] {
      shared->answer = look_up(shared->name);
      shared->done.store(true, std::memory_order_release);
    }).detach();
  } catch (const std::system_error& error) {
    shared_->answer.error = {REP_SYSTEM,
                             fmt::format("no thread could be started to look up \"{}\": {}", name, error.what())};
    shared_->done = true;
  }
}

}  // namespace replicate::impl
