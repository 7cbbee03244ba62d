// Puts a simulated network between a client and its real link. Packets move whenever the client polls or flushes, by
// the time that it passes in.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "link/awake_clock.h"
#include "link/link.h"
#include "link/simulator/in_flight_queue.h"

namespace replicate::impl {

// Both directions are delayed at the client's end. What the client sends is held before the inner link gets it, and
// what the inner link receives is held before the client gets it.
class SimulatedLink final : public Link {
 public:
  SimulatedLink(std::shared_ptr<SimulatedNetwork> network, std::unique_ptr<Link> inner, const LinkOptions& options);
  ~SimulatedLink() override;

  bool poll(Time now, LinkEvent& event) override;
  void send(Peer peer, Channel channel, Bytes packet) override;
  void flush(Time now) override;
  void close(Peer peer, rep_code code) override;
  bool closing() const override;

  std::size_t backlog(Peer peer) const override { return to_host_.reliable_bytes() + inner_->backlog(peer); }
  std::size_t max_datagram(Peer peer) const override { return inner_->max_datagram(peer); }
  std::string address(Peer peer) const override { return inner_->address(peer); }
  std::string local_address() const override { return inner_->local_address(); }
  const SharedWorld* shared_world() const override { return inner_->shared_world(); }
  std::string remote_key() const override { return inner_->remote_key(); }
  void add_counts(LinkCounts& counts) const override { inner_->add_counts(counts); }
  void set_undelivered(std::size_t bytes) override;
  void abandon() override;

  // Delivers a packet that nobody sent, past the conditions and the filter, once the connection is open.
  void inject(rep_direction direction, Channel channel, Bytes packet);

 private:
  // The state of the connection as the client sees it.
  enum class State : std::uint8_t { New, Connecting, Open, Closing, Closed };

  void advance(Time now);
  void pass_to_host(const InFlightPacket& packet);
  void take_from_host();
  std::optional<InFlightPacket> next_for_client();
  void finish();

  std::shared_ptr<SimulatedNetwork> network_;
  std::unique_ptr<Link> inner_;
  std::size_t max_packet_;
  Time timeout_;
  InFlightQueue to_host_;
  InFlightQueue to_client_;
  std::array<std::deque<InFlightPacket>, 2> injected_;  // By rep_direction.
  InFlightPacket polled_;
  State state_ = State::New;
  // Whether the request to connect has crossed the simulated network. Until then the inner link is not polled or
  // flushed.
  bool reached_ = false;
  bool in_run_ = false;
  Peer peer_ = 0;
  Time now_ = 0;
  AwakeClock clock_;
  Time awake_ = 0;        // The time by `clock_`, which leaves out the client's own stalls.
  Time progress_at_ = 0;  // `awake_` when the close began, or when a reliable packet last crossed.
};

}  // namespace replicate::impl
