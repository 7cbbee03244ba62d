// Carries datagrams between a host and its clients on loopback, and loses some. The Sockets fixture runs it after the
// host's frame and after the client's. Each client reaches the host from a port of its own.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <random>
#include <string>

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <unistd.h>

namespace scenario {

class Relay {
 public:
  explicit Relay(std::uint16_t host_port) : host_(loopback(host_port)) {}
  Relay(const Relay&) = delete;
  ~Relay() {
    close(front_);
    for (const Caller& caller : callers_) close(caller.back);
  }

  std::string port() const {
    sockaddr_in address{};
    socklen_t size = sizeof(address);
    getsockname(front_, plain(address), &size);
    return std::to_string(ntohs(address.sin_port));
  }

  void run() {
    sockaddr_in from{};
    for (ssize_t size = 0; (size = receive(front_, from)) >= 0;) pass(back_of(from), size, host_, loss_to_host);
    for (Caller& caller : callers_) {
      for (ssize_t size = 0; (size = receive(caller.back, from)) >= 0;) {
        pass(front_, size, caller.address, loss_to_client);
      }
    }
  }

  bool was_called() const { return !callers_.empty(); }
  void set_loss(double loss) { loss_to_host = loss_to_client = loss; }

  double loss_to_host = 0;
  double loss_to_client = 0;

 private:
  struct Caller {
    sockaddr_in address;
    int back;
  };

  static sockaddr_in loopback(std::uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }
  static sockaddr* plain(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

  static int open_socket() {
    const int socket = ::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    const int buffer = 4 << 20;
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &buffer, sizeof(buffer));
    sockaddr_in address = loopback(0);
    EXPECT_EQ(bind(socket, plain(address), sizeof(address)), 0);
    return socket;
  }

  int back_of(const sockaddr_in& address) {
    for (const Caller& caller : callers_) {
      if (caller.address.sin_port == address.sin_port) return caller.back;
    }
    callers_.push_back({address, open_socket()});
    return callers_.back().back;
  }

  ssize_t receive(int socket, sockaddr_in& from) {
    socklen_t size = sizeof(from);
    return recvfrom(socket, bytes_.data(), bytes_.size(), 0, plain(from), &size);
  }

  void pass(int socket, ssize_t size, sockaddr_in& to, double loss) {
    if (!std::bernoulli_distribution(loss)(random_)) sendto(socket, bytes_.data(), size, 0, plain(to), sizeof(to));
  }

  sockaddr_in host_;
  int front_ = open_socket();
  std::deque<Caller> callers_;
  std::array<char, 4096> bytes_{};
  std::mt19937 random_{1};
};

}  // namespace scenario
