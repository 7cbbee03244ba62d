#include "socket.h"

#include <cerrno>
#include <system_error>

#include <unistd.h>

#include "name_lookup.h"

namespace replicate::web_impl {
namespace {

Error last_socket_error() { return {Code::System, std::system_category().message(errno)}; }

bool set_option(const Socket& socket, int level, int name, int value) {
  return setsockopt(socket.descriptor(), level, name, &value, sizeof(value)) == 0;
}

}  // namespace

Socket::~Socket() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Error Socket::open(int family, int type, Socket& socket) {
  const int descriptor = ::socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return last_socket_error();
  socket = Socket(descriptor);
  return {};
}

Error Socket::listen(const Url& url, int type, Socket& socket) {
  const NameAnswer answer = look_up(url);
  if (answer.error) return answer.error;
  const SocketAddress& address = answer.addresses.front();
  if (Error error = open(address.family(), type, socket)) return error;
  const bool stream = type == SOCK_STREAM;
  // Without SO_REUSEADDR a restarted server could not have its TCP port for a minute. With UDP it would share the port.
  const bool ready = (address.family() != AF_INET6 || set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0)) &&
                     (!stream || set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1)) &&
                     bind(socket.descriptor(), address.data(), address.size()) == 0 &&
                     (!stream || ::listen(socket.descriptor(), SOMAXCONN) == 0);
  return ready ? Error() : last_socket_error();
}

SocketAddress Socket::local_address() const {
  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&storage), &size);
  return {reinterpret_cast<const sockaddr*>(&storage), size};
}

std::string listener_url(Scheme scheme, const SocketAddress& local) {
  return std::string(scheme_name(scheme)) + "://" + local.text();
}

}  // namespace replicate::web_impl
