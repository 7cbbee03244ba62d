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
#include <sys/socket.h>
#endif

#include "base/bytes.h"

namespace replicate::impl {
namespace {

#ifdef _WIN32
// Winsock counts its users, and the link that asked may be gone before the answer comes.
class NetworkUser {
 public:
  NetworkUser() : started_(WSAStartup(MAKEWORD(2, 2), &winsock_) == 0) {}
  NetworkUser(const NetworkUser&) = delete;
  NetworkUser& operator=(const NetworkUser&) = delete;
  ~NetworkUser() {
    if (started_) WSACleanup();
  }

 private:
  WSADATA winsock_{};
  bool started_;
};

// Winsock's gai_strerror writes into one buffer for all threads.
std::string describe_failure(int status) { return std::system_category().message(status); }

// The thread may outlive its client, so the DLL that holds this code must stay when a plug-in is unloaded.
void keep_code_loaded() {
  static const wchar_t kInThisModule = 0;
  HMODULE pinned = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &kInThisModule, &pinned);
}
#else
struct NetworkUser {};
std::string describe_failure(int status) { return gai_strerror(status); }
// The shared library is linked never to be unloaded.
void keep_code_loaded() {}
#endif

}  // namespace

NameAnswer look_up(const std::string& name) {
  [[maybe_unused]] const NetworkUser user;
  addrinfo hints{};
  hints.ai_family = AF_INET;
  hints.ai_socktype = SOCK_DGRAM;
  addrinfo* found = nullptr;
  NameAnswer answer;
  if (const int status = getaddrinfo(name.c_str(), nullptr, &hints, &found); status != 0) {
    answer.error = {REP_UNREACHABLE,
                    fmt::format("no IPv4 address is known for the name \"{}\": {}", name, describe_failure(status))};
  } else {
    answer.address = load<sockaddr_in>(found->ai_addr).sin_addr.s_addr;
    freeaddrinfo(found);
  }
  return answer;
}

void NameLookup::start(const std::string& name) {
  if (shared_ && shared_->name == name && (pending() || !answer().error)) return;
  shared_ = std::make_shared<Shared>();
  shared_->name = name;
  keep_code_loaded();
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
