// A UDP socket that never blocks, and that reads and writes many datagrams in one system call. A listening one learns
// to which of the machine's addresses each datagram came, and answers from that address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "socket.h"

namespace replicate::web_impl::quic {

// The largest UDP payload that is read. Peers are told so, and a larger one is dropped.
constexpr std::size_t kMaxReceivedPayload = 1500;

// The largest UDP payload that is sent. With UDP's and IPv6's headers it stays within the 1,280 bytes that every IPv6
// path, and nearly every IPv4 path, carries whole.
constexpr std::size_t kMaxSentPayload = 1230;

struct Path {
  SocketAddress local;
  SocketAddress remote;
};

struct Datagram {
  Path path;
  std::span<const std::uint8_t> bytes;
};

class UdpSocket {
 public:
  UdpSocket();
  ~UdpSocket();

  // Call one of these, once.
  Error listen(const Url& url);
  Error connect(const SocketAddress& remote);

  const SocketAddress& local_address() const { return local_; }

  // Returns nothing if no datagram waits. The bytes last until the next call, and are empty if there were too many.
  std::optional<Datagram> receive();

  // To send a datagram, write it into `buffer` and then call `send`. It leaves by the next `flush`, or is dropped if
  // the system has no room for it.
  std::span<std::uint8_t> buffer();
  void send(const Path& path, std::size_t size);
  void flush();

  // The errno of the latest failure, or 0. A connected socket has ECONNREFUSED if it was told that the port is closed.
  int error() const { return error_; }

 private:
  struct Batch;

  void note_error();

  Socket socket_;
  SocketAddress local_;
  bool connected_ = false;
  int error_ = 0;
  std::unique_ptr<Batch> incoming_;
  std::unique_ptr<Batch> outgoing_;
};

}  // namespace replicate::web_impl::quic
