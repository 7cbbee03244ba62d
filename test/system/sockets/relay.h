// Carries datagrams between a host and its clients on loopback, and loses some. The Sockets fixture runs it after the
// host's frame and after the client's. Each client reaches the host from a port of its own.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include "system/sockets/native.h"

namespace scenario {

class Relay {
 public:
  explicit Relay(std::uint16_t host_port) : host_(loopback(host_port)) {}
  Relay(const Relay&) = delete;
  ~Relay() {
    native::close_socket(front_);
    for (const Caller& caller : callers_) native::close_socket(caller.back);
  }

  std::string port() const {
    sockaddr_in address{};
    socklen_t size = sizeof(address);
    getsockname(front_, plain(address), &size);
    return std::to_string(ntohs(address.sin_port));
  }

  void run() {
    sockaddr_in from{};
    for (int size = 0; (size = receive(front_, from)) >= 0;) pass(back_of(from), size, host_, loss_to_host);
    for (Caller& caller : callers_) {
      for (int size = 0; (size = receive(caller.back, from)) >= 0;) {
        pass(front_, size, caller.address, loss_to_client);
      }
    }
  }

  bool was_called() const { return !callers_.empty(); }
  void set_loss(double loss) { loss_to_host = loss_to_client = loss; }

  double loss_to_host = 0;
  double loss_to_client = 0;

 private:
  static constexpr int kLargest = 4096;

  struct Caller {
    sockaddr_in address;
    native::Socket back;
  };

  static sockaddr_in loopback(std::uint16_t port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
  }
  static sockaddr* plain(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

  static native::Socket open_socket() {
    const native::Socket socket = native::open_socket();
    const int buffer = 4 << 20;
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<const char*>(&buffer), sizeof(buffer));
    sockaddr_in address = loopback(0);
    EXPECT_EQ(bind(socket, plain(address), sizeof(address)), 0);
    return socket;
  }

  native::Socket back_of(const sockaddr_in& address) {
    for (const Caller& caller : callers_) {
      if (caller.address.sin_port == address.sin_port) return caller.back;
    }
    callers_.push_back({address, open_socket()});
    return callers_.back().back;
  }

  int receive(native::Socket socket, sockaddr_in& from) {
    socklen_t size = sizeof(from);
    return static_cast<int>(recvfrom(socket, bytes_.data(), kLargest, 0, plain(from), &size));
  }

  void pass(native::Socket socket, int size, sockaddr_in& to, double loss) {
    if (!std::bernoulli_distribution(loss)(random_)) sendto(socket, bytes_.data(), size, 0, plain(to), sizeof(to));
  }

  sockaddr_in host_;
  native::Socket front_ = open_socket();
  std::deque<Caller> callers_;
  std::array<char, kLargest> bytes_{};
  std::mt19937 random_{1};
};

}  // namespace scenario
