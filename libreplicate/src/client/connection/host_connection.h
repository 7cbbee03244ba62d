#pragma once

#include <memory>
#include <optional>
#include <string>

#include <replicate/c/client.h>

#include "codec/message/pieces.h"
#include "link/awake_clock.h"
#include "link/enet/name_lookup.h"
#include "link/link.h"
#include "link/reliability/resend_log.h"

namespace replicate::impl {

// The highest tick that a Welcome or a Resumed may give. The client's clocks hold ticks in doubles, which must stay
// exact while the ticks go on rising.
constexpr rep_tick kHighestStartTick = (rep_tick{1} << 52U) - 1;

// A client's way to one host: a link, its time-outs, and new links to carry the connection on when that one breaks.
// It hands on only what belongs to the connection, and each reliable envelope once.
class HostConnection {
 public:
  struct Event {
    enum class Kind : std::uint8_t { State, Body, Interrupted, Resumed, Ended };

    Kind kind = Kind::State;
    Channel channel = Channel::State;
    Bytes packet = {};  // These two last until the next poll.
    Envelope body = {};
    rep_tick tick = 0;  // The host's, on resuming.
    Error error = {};
  };

  HostConnection(const rep_client_config& config, rep_client_stats& stats) : config_(&config), stats_(&stats) {}

  Error open(std::shared_ptr<const Endpoint> endpoint, const envelope::Join& join);
  // The link stays for as long as it takes to say so.
  void close(rep_code code);
  // Leaves, and lets the link go at once.
  void abandon();

  // Once a frame, and then poll until false.
  void set_time(Time now);
  bool poll(Event& event);
  // Dropped while interrupted, when there is no room for reliable ones.
  void send(Channel channel, Bytes packet);
  // How many more reliable bytes may be sent before `most` of them are unacknowledged.
  std::size_t reliable_room(std::size_t most = kMostUndelivered) const;
  void flush();

  bool active() const { return active_; }
  // Reliable bytes that the present link has yet to deliver.
  std::size_t backlog() const { return peer_ != 0 ? link_->backlog(peer_) : 0; }
  Time heard_at() const { return now_ - silence(); }
  bool closing() const { return link_ && link_->closing(); }
  bool interrupted() const { return interrupted_; }
  const std::string& address() const { return address_; }
  const SharedWorld* shared_world() const { return link_ ? link_->shared_world() : nullptr; }

 private:
  static constexpr std::size_t kMostUndelivered = 64 * std::size_t{1024};

  struct ResumeState {
    rep_connection connection = 0;
    Buffer secret;
    std::string host_key;
    Time grace_period = 0;
    ResendLog resend_log = {};
    std::uint32_t attempt = 0;
    Time attempt_timeout = 0;
    Time reconnect_at = 0;
    Error unverified_close = {};  // Why the last link claimed to have been closed, if that may be a forgery.
  };

  Time silence() const { return awake_now_ - heard_at_; }
  Error connect(const Envelope& handshake);
  void drop_link();
  void reconnect();
  void transmit(Channel channel, Bytes packet);
  bool handle(const LinkEvent& arrival, Event& event);
  bool receive(const LinkEvent& arrival, Event& event);
  bool receive_resumed(Bytes packet, Event& event);
  bool check_timeouts(Event& event);
  bool on_link_closed(Error why, Event& event);
  bool on_link_lost(Error why, Event& event);
  Error why_closed(const LinkEvent& event) const;
  void mention_stall(Error& why) const;

  const rep_client_config* config_;
  rep_client_stats* stats_;
  std::shared_ptr<const Endpoint> endpoint_;
  std::string address_;
  std::shared_ptr<NameLookup> lookup_;  // For all the links, so that a resume goes to the address first reached.
  std::unique_ptr<Link> link_;
  Peer peer_ = 0;  // 0 until it opens.
  Outbox handshake_;
  Assembler assembler_;
  std::optional<ResumeState> resume_;
  bool active_ = false;
  bool has_time_ = false;  // `heard_at_` is set, which takes a first call with the time.
  bool answered_ = false;  // The host has sent something.
  bool welcomed_ = false;
  bool interrupted_ = false;
  Time now_ = 0;
  AwakeClock awake_clock_;
  Time awake_now_ = 0;
  Time heard_at_ = 0;
  Time stall_ = 0;  // The length of the client's last stall, until the host has shown that it outlasted it.
  Time stall_ended_at_ = 0;
};

}  // namespace replicate::impl
