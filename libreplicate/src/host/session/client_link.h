// One connection's way to its client. Every packet that the host sends goes through here, where it is counted and, if
// the connection can be resumed, logged. A connection outlives a link that breaks, so the link beneath can be replaced.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "codec/message/packed_packet.h"
#include "host/session/packet_batch.h"
#include "link/link.h"
#include "link/reliability/resend_log.h"

namespace replicate::impl {

// What it takes to carry a connection over to a new link.
struct ResumeState {
  ResumeSecret secret{};
  std::uint32_t attempt = 0;  // The number of the client's last attempt that succeeded.
  ResendLog resend_log;
};

class ClientLink {
 public:
  // `host_bytes_out` is the total for all connections.
  ClientLink(Link& link, Peer peer, std::uint64_t& host_bytes_out)
      : link_(&link),
        peer_(peer),
        max_datagram_(link.max_datagram(peer)),
        host_bytes_out_(&host_bytes_out),
        address_(link.address(peer)) {}

  // Without a link, a reliable packet waits in the resend log and any other is dropped.
  void send(Channel channel, Bytes packet) {
    if (channel == Channel::Reliable && resume_) resume_->resend_log.note_sent(packet);
    if (attached()) transmit(channel, packet);
  }
  // Sends one of the few small envelopes that cannot wait for the budget, such as a Welcome. Later sends pay for it.
  void send_now(const Envelope& body) {
    const Buffer packet = write_packet(form_, body);
    send(Channel::Reliable, packet);
    unpaid_ += packet.size();
  }
  // A link is not safe to call from a worker. So while one serves this connection, packets go into the worker's batch.
  // Null ends that.
  void send_into(PacketBatch* batch) { batch_ = batch; }

  // The bytes from `send_now` that no budget has paid for yet.
  std::size_t unpaid() const { return unpaid_; }
  // Pays for as many of those as `room` allows, and returns how many.
  std::size_t pay(std::size_t room) {
    const std::size_t paid = std::min(room, unpaid_);
    unpaid_ -= paid;
    return paid;
  }
  // Writes off all but one packet's worth, so that a small budget does not fall behind for ever.
  void limit_unpaid() { unpaid_ = std::min(unpaid_, kMaxPacket); }

  // The reliable bytes that the link has yet to deliver.
  std::size_t backlog() const { return attached() ? link_->backlog(peer_) : 0; }
  // The same for workers: the backlog at the last call of `sample_backlog`, plus what has been sent since.
  std::size_t sampled_backlog() const { return sampled_backlog_; }
  void sample_backlog() { sampled_backlog_ = backlog(); }

  // Envelopes until the client has been welcomed.
  MessageForm form() const { return form_; }
  // The size to which unreliable packets are filled. It may change when the client resumes on another link.
  std::size_t max_datagram() const { return max_datagram_; }
  bool attached() const { return link_ != nullptr; }
  // Null while no link is attached.
  const Link* transport() const { return link_; }
  const std::string& address() const { return address_; }
  // Null unless the client has joined and both sides allow resuming.
  ResumeState* resume_state() const { return resume_.get(); }
  std::uint64_t bytes_out() const { return bytes_out_; }

 private:
  friend class ConnectionTable;

  // Sends a packet without logging it.
  void transmit(Channel channel, Bytes packet) {
    bytes_out_ += packet.size();
    if (channel == Channel::Reliable) sampled_backlog_ += packet.size();
    if (batch_ != nullptr) return batch_->push(*link_, peer_, channel, packet);
    link_->send(peer_, channel, packet);
    *host_bytes_out_ += packet.size();
  }

  Link* link_;
  Peer peer_;
  std::size_t max_datagram_;
  MessageForm form_ = MessageForm::Envelopes;
  PacketBatch* batch_ = nullptr;
  std::uint64_t* host_bytes_out_;
  std::uint64_t bytes_out_ = 0;
  std::size_t unpaid_ = 0;
  std::size_t sampled_backlog_ = 0;
  std::unique_ptr<ResumeState> resume_;
  std::string address_;
};

}  // namespace replicate::impl
