#include "client/connection/host_connection.h"

#include <fmt/core.h>

#include "base/utf8.h"

namespace replicate::impl {
namespace {

// The most bytes that the resend log may hold. A host that sends no receipts would otherwise make it grow for ever.
constexpr std::size_t kMostUnconfirmed = std::size_t{16} << 20U;
// The wait after an attempt to resume has failed, before the next.
constexpr Time kReconnectPause = kSecond / 2;

using EventKind = HostConnection::Event::Kind;

bool report_end(Error why, HostConnection::Event& event) {
  event = {.kind = EventKind::Ended, .error = std::move(why)};
  return true;
}

// Whether a new link might succeed where one has failed with this code.
bool is_transient(rep_code code) {
  return code == REP_TIMED_OUT || code == REP_UNREACHABLE || code == REP_INTERRUPTED || code == REP_SYSTEM;
}

}  // namespace

Error HostConnection::open(std::shared_ptr<const Endpoint> endpoint, const envelope::Join& join) {
  *this = HostConnection(*config_, *stats_);
  endpoint_ = std::move(endpoint);
  address_ = endpoint_->name();
  lookup_ = std::make_shared<NameLookup>();
  active_ = true;
  return connect(join);
}

Error HostConnection::connect(const Envelope& handshake) {
  handshake_ = {};
  const auto greeting = std::make_shared<OutgoingMessage>();
  greeting->envelope = write_envelope(handshake);
  handshake_.push(greeting, MessageForm::Envelopes);
  LinkOptions options{1, std::max(config_->timeout, config_->connect_timeout), Log(config_->log)};
  options.handshake_timeout = config_->connect_timeout;
  options.lookup = lookup_;
  // Pinning the key makes sure that the secret goes only to the host that gave it.
  if (resume_) options.pinned_key = resume_->host_key;
  return endpoint_->connect(options, link_);
}

void HostConnection::send_handshake() {
  MessageWriter writer(kMaxPacket);
  writer.begin(MessageForm::Envelopes, Kind::Command, SIZE_MAX,
               [&](Bytes packet, std::span<const MessageCost>) { transmit(Channel::Reliable, packet); });
  handshake_.drain(writer);
  writer.finish();
}

void HostConnection::close(rep_code code) {
  active_ = interrupted_ = false;
  resume_.reset();
  endpoint_.reset();
  if (peer_ == 0) return link_.reset();
  link_->close(std::exchange(peer_, 0), code);
}

void HostConnection::abandon() {
  close(REP_LEFT);
  link_.reset();
}

void HostConnection::drop_link() {
  if (peer_ != 0) link_->close(std::exchange(peer_, 0), REP_INTERRUPTED);
  link_.reset();
}

void HostConnection::reconnect() {
  drop_link();
  ResumeState& resume = *resume_;
  const Error error =
      connect(envelope::Resume{resume.connection, resume.secret, ++resume.attempt, resume.resend_log.received()});
  resume.reconnect_at = now_ + (error ? kReconnectPause : resume.attempt_timeout);
  // Each attempt is given longer than the last, because a slow link may need longer for its handshakes.
  resume.attempt_timeout =
      std::min(resume.attempt_timeout * 5 / 4, std::max(config_->connect_timeout, config_->resume_after));
}

void HostConnection::set_time(Time now) {
  if (has_time_ && now > now_ + kLongestFrame) {
    // A stall that began when the host was already silent did not cause that silence, so it is not recorded.
    if (stall_ != 0 || silence() <= kLongestFrame) stall_ = std::max(stall_, now - now_);
    stall_ended_at_ = now;
  }
  now_ = now;
  awake_now_ = awake_clock_.advance(now);
  // The silence is counted from the first frame, or from the end of the name's look-up. The link has a deadline of its
  // own for the look-up.
  if (!std::exchange(has_time_, true) || (active_ && lookup_->pending())) heard_at_ = awake_now_;
}

bool HostConnection::poll(Event& event) {
  bool found = false;
  for (LinkEvent arrival; !found && link_ && link_->poll(now_, arrival);) found = active_ && handle(arrival, event);
  if (!found && !(active_ && check_timeouts(event))) return false;
  if (event.kind == EventKind::Ended || event.kind == EventKind::Interrupted) mention_stall(event.error);
  return true;
}

// Adds this program's own stall to an error's message, where the stall is the likely cause. A host drops a client that
// has stalled for long. Its Goodbye is often lost, because the client's socket is full by then. The client then finds
// only silence, and a plain time-out would send the programmer looking for a fault in the network.
void HostConnection::mention_stall(Error& why) const {
  const bool given_up =
      why.code == REP_TIMED_OUT || why.code == REP_INTERRUPTED || (interrupted_ && why.code == REP_REFUSED);
  if (stall_ == 0 || !answered_ || !given_up) return;
  const std::string stall = fmt::format("this client stalled for {:.1f} s, as at a breakpoint", seconds(stall_));
  why.message = stall_ >= config_->timeout / 2 ? stall + ", and lost its link meanwhile"
                                               : fmt::format("{}, after {}", why.message, stall);
}

// Acts on the host's silence. How much silence is allowed depends on the stage: connecting, connected, connected and
// able to resume, or interrupted. While interrupted, this also starts each new attempt to resume.
bool HostConnection::check_timeouts(Event& event) {
  if (resume_ && resume_->resend_log.bytes() > kMostUnconfirmed) {
    return report_end({REP_OVER_LIMIT, "the host gives no receipts for commands"}, event);
  }
  const Time limit = interrupted_ ? resume_->grace_period
                     : resume_    ? std::min(config_->resume_after, config_->timeout)
                     : answered_  ? config_->timeout
                                  : config_->connect_timeout;
  if (silence() < limit) {
    if (!interrupted_ || now_ < resume_->reconnect_at) return false;
    if (resume_->unverified_close && link_) return report_end(std::move(resume_->unverified_close), event);
    reconnect();
    return false;
  }
  Error why{
      answered_ ? REP_TIMED_OUT : REP_UNREACHABLE,
      fmt::format("{} from {} for {:g} s", answered_ ? "nothing was heard" : "no answer", address_, seconds(limit))};
  return interrupted_ ? report_end(std::move(why), event) : on_link_lost(std::move(why), event);
}

// Handles a link that reports that it was closed. A host ends a connection with a Goodbye, which is encrypted. The
// link's own close is outside the encryption and easy to forge. So an encrypted connection treats it as an
// interruption, and believes it only once an attempt to resume has failed.
bool HostConnection::on_link_closed(Error why, Event& event) {
  if (!resume_ || resume_->host_key.empty() || interrupted_ || is_transient(why.code)) {
    return on_link_lost(std::move(why), event);
  }
  on_link_lost({REP_INTERRUPTED, "the link was closed without the host's goodbye"}, event);
  resume_->unverified_close = std::move(why);
  return true;
}

// Decides what a lost link means: the end of the connection, the start of an interruption, or one more failed attempt
// to resume.
bool HostConnection::on_link_lost(Error why, Event& event) {
  if (resume_ && resume_->unverified_close && why.code != REP_INTERRUPTED) {
    return report_end(std::move(resume_->unverified_close), event);
  }
  // A host that is busy with other handshakes may turn an attempt away.
  const bool crowded = interrupted_ && (why.code == REP_FULL || why.code == REP_OVER_LIMIT);
  if (!resume_ || !(is_transient(why.code) || crowded)) return report_end(std::move(why), event);
  drop_link();
  if (std::exchange(interrupted_, true)) {
    resume_->reconnect_at = now_ + kReconnectPause;
    return false;
  }
  resume_->reconnect_at = now_;
  resume_->attempt_timeout = std::max(config_->resume_after, kSecond);
  event = {.kind = EventKind::Interrupted, .error = std::move(why)};
  return true;
}

Error HostConnection::why_closed(const LinkEvent& event) const {
  const rep_code code = event.code == REP_OK || event.code == REP_LEFT ? REP_HOST_CLOSED : event.code;
  if (code == REP_TIMED_OUT && !answered_) return {REP_UNREACHABLE, "no answer from " + address_};
  if (!event.reason.empty()) return {code, std::string(event.reason)};
  if (code == REP_UNREACHABLE) return {code, "no answer from " + address_};
  if (code == REP_ENCRYPTION_MISMATCH) return {code, "the host encrypts, and this client's endpoint does not"};
  return {code, code == REP_TIMED_OUT     ? "the link to the host timed out"
                : code == REP_FULL        ? "the host is full"
                : code == REP_INTERRUPTED ? "the link to the host broke"
                                          : "the host closed the connection"};
}

bool HostConnection::handle(const LinkEvent& arrival, Event& event) {
  if (arrival.kind == LinkEvent::Kind::Closed) return on_link_closed(why_closed(arrival), event);
  if (arrival.kind == LinkEvent::Kind::Opened) {
    peer_ = arrival.peer;
    max_datagram_ = link_->max_datagram(peer_);
    send_handshake();
    return false;
  }
  stats_->bytes_in += arrival.packet.size();
  // Unreliable packets may overtake the Welcome or the Resumed, and are of no use before it.
  if (arrival.channel != Channel::Reliable && (!welcomed_ || interrupted_)) return false;
  if (interrupted_) return receive_resumed(arrival.packet, event);
  answered_ = true;
  heard_at_ = awake_now_;
  // A packet that is read right after a stall may have been waiting since the stall began. Only a later packet shows
  // that the host still has the connection.
  if (now_ - stall_ended_at_ > kLongestFrame) stall_ = 0;
  return receive(arrival, event);
}

// Turns a packet into an event. Receipts, and the pieces of an unfinished envelope, are dealt with here and make none.
bool HostConnection::receive(const LinkEvent& arrival, Event& event) {
  event.kind = arrival.channel == Channel::State ? EventKind::State : EventKind::Body;
  event.channel = arrival.channel;
  event.packet = arrival.packet;
  if (arrival.channel == Channel::State) return true;
  const bool reliable = arrival.channel == Channel::Reliable;
  bool complete = true;
  if (Error error = reliable ? assembler_.read(form_, arrival.packet, config_->max_size, event.body, complete)
                             : read_packet(form_, arrival.packet, event.body)) {
    return report_end(std::move(error), event);
  }
  if (!reliable) return true;
  if (resume_) {
    const auto send_receipt = [&](std::uint64_t count) {
      send(Channel::Reliable, write_packet(form_, envelope::Receipt{count}));
    };
    if (!resume_->resend_log.note_received(arrival.packet, receipt_in(event.body), false, send_receipt)) {
      return report_end(malformed("the host gave a receipt for packets that were never sent"), event);
    }
    if (receipt_in(event.body)) return false;
  }
  if (const auto* welcome = std::get_if<envelope::Welcome>(&event.body); welcome != nullptr && !welcomed_) {
    welcomed_ = true;
    form_ = message_form(config_->encoding, welcome->level);
    if (welcome->secret.size() != ResumeSecret().size()) return true;
    resume_ = ResumeState{welcome->connection, Buffer(welcome->secret.begin(), welcome->secret.end()),
                          link_->remote_key(), welcome->patience_ms * kMillisecond};
  }
  return complete;
}

// Handles the host's answer to a Resume. A Resumed says how many reliable packets the host has received, and the rest
// are sent again.
bool HostConnection::receive_resumed(Bytes packet, Event& event) {
  Envelope body;
  if (Error error = read_envelope(packet, body)) return report_end(std::move(error), event);
  if (const auto* goodbye = std::get_if<envelope::Goodbye>(&body)) {
    return on_link_lost({goodbye->code, printable(goodbye->reason, 512)}, event);
  }
  const auto* resumed = std::get_if<envelope::Resumed>(&body);
  if (resumed == nullptr || resumed->tick > kHighestStartTick ||
      !resume_->resend_log.confirm_exactly(resumed->received)) {
    return report_end(malformed("the host's answer to a resume makes no sense"), event);
  }
  interrupted_ = false;
  resume_->unverified_close = {};
  stall_ = 0;
  heard_at_ = awake_now_;
  for (const Buffer& unconfirmed : resume_->resend_log.unconfirmed()) transmit(Channel::Reliable, unconfirmed);
  event = {.kind = EventKind::Resumed, .tick = resumed->tick};
  return true;
}

void HostConnection::send(Channel channel, Bytes packet) {
  if (interrupted_) return;
  if (channel == Channel::Reliable && resume_) resume_->resend_log.note_sent(packet);
  transmit(channel, packet);
}

void HostConnection::transmit(Channel channel, Bytes packet) {
  link_->send(peer_, channel, packet);
  stats_->bytes_out += packet.size();
}

std::size_t HostConnection::reliable_room(std::size_t most) const {
  return interrupted_ ? 0 : most - std::min(most, backlog());
}

void HostConnection::flush() {
  if (link_ && has_time_) link_->flush(now_);
}

}  // namespace replicate::impl
