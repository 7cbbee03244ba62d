// A client's connection to one host. It opens the link, sends the Join, watches the time-outs, and resumes the
// connection on a new link when the old one breaks. The rest of the client sees one stream of events, in which each
// reliable envelope comes exactly once, however many links it took.
//
// In each frame rep_client calls `set_time`, then `poll` until it is false, and at the end `send` and `flush`.
//
// A connection can be resumed if the host's Welcome gave it a secret. When such a connection's link breaks or falls
// silent, the connection is *interrupted*. It then opens new links, and sends a Resume on each, until the host answers
// or its grace period is over. Both sides then send again the reliable packets that the other lacks.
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

class HostConnection {
 public:
  struct Event {
    // State has a state packet in `packet`, and Body has an envelope in `body`. Interrupted and Ended have the reason
    // in `error`. After Ended, the caller must call `close`.
    enum class Kind : std::uint8_t { State, Body, Interrupted, Resumed, Ended };

    Kind kind = Kind::State;
    Channel channel = Channel::State;
    Bytes packet = {};   // Lasts until the next poll.
    Envelope body = {};  // Lasts until the next poll.
    rep_tick tick = 0;   // For Resumed, the host's present tick.
    Error error = {};
  };

  HostConnection(const rep_client_config& config, rep_client_stats& stats) : config_(&config), stats_(&stats) {}

  // Forgets any earlier connection, and starts to connect. The Join is sent when the link has opened.
  Error open(std::shared_ptr<const Endpoint> endpoint, const envelope::Join& join);
  // Ends the connection. The link is kept, so that further polls and flushes can tell the host.
  void close(rep_code code);
  // Ends the connection and destroys the link at once, whether or not the host has been told.
  void abandon();

  void set_time(Time now);
  bool poll(Event& event);
  // Drops the packet while the connection is interrupted. `reliable_room` is 0 then, so a caller that heeds it loses no
  // reliable packet.
  void send(Channel channel, Bytes packet);
  // How many more reliable bytes may be sent before `most` of them are unacknowledged.
  std::size_t reliable_room(std::size_t most = kMostUndelivered) const;
  void flush();

  // True from `open` to `close`.
  bool active() const { return active_; }
  // The reliable bytes that the present link has yet to deliver.
  std::size_t backlog() const { return peer_ != 0 ? link_->backlog(peer_) : 0; }
  // When the host was last heard, moved later by any stall of this program since then.
  Time heard_at() const { return now_ - silence(); }
  // Whether the link is still telling the host of a close.
  bool closing() const { return link_ && link_->closing(); }
  // Envelopes until the Welcome has come.
  MessageForm form() const { return form_; }
  // The size to which unreliable packets are filled, for the link that opened last.
  std::size_t max_datagram() const { return max_datagram_; }
  bool interrupted() const { return interrupted_; }
  const std::string& address() const { return address_; }
  const SharedWorld* shared_world() const { return link_ ? link_->shared_world() : nullptr; }

 private:
  static constexpr std::size_t kMostUndelivered = 64 * std::size_t{1024};

  // What it takes to resume the connection on a new link.
  struct ResumeState {
    rep_connection connection = 0;
    Buffer secret;          // Proves to the host that the connection is this client's.
    std::string host_key;   // Empty if the link is not encrypted.
    Time grace_period = 0;  // How long the host keeps an interrupted connection.
    ResendLog resend_log = {};
    std::uint32_t attempt = 0;  // The number of the latest attempt to resume.
    Time attempt_timeout = 0;   // How long the next attempt is given.
    Time reconnect_at = 0;
    // The reason that the last link gave for closing, while that may be a forgery. See `on_link_closed`.
    Error unverified_close = {};
  };

  // How long the host has been silent while this program was running.
  Time silence() const { return awake_now_ - heard_at_; }
  // Starts a new link, whose first envelope will be `handshake`: a Join or a Resume.
  Error connect(const Envelope& handshake);
  void drop_link();
  void reconnect();
  void send_handshake();
  // Sends a packet without entering it in the resend log.
  void transmit(Channel channel, Bytes packet);
  // Each function that takes an Event returns true if it has filled it in for the caller of `poll`.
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
  // All the connection's links share one look-up, so that a resume goes to the address that was first reached.
  std::shared_ptr<NameLookup> lookup_;
  std::unique_ptr<Link> link_;
  Peer peer_ = 0;                      // 0 until the link opens.
  Outbox handshake_;                   // The Join or the Resume, until the link opens.
  Assembler assembler_;                // Joins the pieces of a long reliable envelope.
  std::optional<ResumeState> resume_;  // Empty if the connection cannot be resumed.
  std::size_t max_datagram_ = kMaxPacket;
  MessageForm form_ = MessageForm::Envelopes;
  bool active_ = false;
  bool has_time_ = false;  // `set_time` has been called since `open`.
  bool answered_ = false;  // The host has sent something.
  bool welcomed_ = false;
  bool interrupted_ = false;
  Time now_ = 0;
  AwakeClock awake_clock_;
  Time awake_now_ = 0;  // `now_` on the awake clock.
  Time heard_at_ = 0;   // On the awake clock.
  // The length of this program's last stall, for `mention_stall`. It is cleared once the host has shown that the
  // connection survived.
  Time stall_ = 0;
  Time stall_ended_at_ = 0;
};

}  // namespace replicate::impl
