#include "client/line.h"

#include <fmt/core.h>

#include "base/utf8.h"
#include "link/awake_clock.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kMostUnconfirmed = std::size_t{16} << 20U;
// After an attempt to resume that failed at once.
constexpr Time kRedialPause = kSecond / 2;

using EventKind = Line::Event::Kind;

bool ended(Error why, Line::Event& event) {
  event = {.kind = EventKind::Ended, .error = std::move(why)};
  return true;
}

// Whether another link might do better.
bool is_passing(rep_code code) {
  return code == REP_TIMED_OUT || code == REP_UNREACHABLE || code == REP_INTERRUPTED || code == REP_SYSTEM;
}

}  // namespace

Error Line::open(std::shared_ptr<const Endpoint> endpoint, const envelope::Join& join) {
  *this = Line(*config_, *stats_);
  endpoint_ = std::move(endpoint);
  address_ = endpoint_->name();
  lookup_ = std::make_shared<NameLookup>();
  active_ = true;
  return dial(join);
}

Error Line::dial(const Envelope& greeting) {
  greeting_ = {};
  greeting_.push({std::make_shared<Buffer>(write_envelope(greeting)), {}});
  LinkOptions options{1, std::max(config_->timeout, config_->connect_timeout), Log(config_->log)};
  options.handshake_timeout = config_->connect_timeout;
  options.lookup = lookup_;
  // The secret goes only to the host that gave it.
  if (resumption_) options.pinned_key = resumption_->host_key;
  return endpoint_->connect(options, link_);
}

void Line::close(rep_code code) {
  active_ = interrupted_ = false;
  resumption_.reset();
  endpoint_.reset();
  if (peer_ == 0) return link_.reset();
  link_->close(std::exchange(peer_, 0), code);
}

void Line::abandon() {
  close(REP_LEFT);
  link_.reset();
}

void Line::hang_up() {
  if (peer_ != 0) link_->close(std::exchange(peer_, 0), REP_INTERRUPTED);
  link_.reset();
}

void Line::redial() {
  hang_up();
  Resumption& resumption = *resumption_;
  const Error error = dial(envelope::Resume{resumption.connection, resumption.secret, ++resumption.attempt,
                                            resumption.resend_log.received()});
  resumption.redial_at = now_ + (error ? kRedialPause : resumption.attempt_span);
  // A slow link may need longer for its handshakes.
  resumption.attempt_span =
      std::min(resumption.attempt_span * 5 / 4, std::max(config_->connect_timeout, config_->resume_after));
}

void Line::set_time(Time now) {
  // The host is not blamed for a silence in which the client was not listening.
  if (timing_ && now > now_ + kLongestFrame) {
    // A stall in the middle of an outage is not its cause.
    if (stall_ != 0 || now_ - heard_at_ <= kLongestFrame) stall_ = std::max(stall_, now - now_);
    heard_at_ += now - now_ - kLongestFrame;
    stall_ended_at_ = now;
  }
  // The link has a deadline of its own for a look-up.
  if (!std::exchange(timing_, true) || (active_ && lookup_->pending())) heard_at_ = now;
  now_ = now;
}

bool Line::poll(Event& event) {
  bool found = false;
  for (LinkEvent arrival; !found && link_ && link_->poll(now_, arrival);) found = active_ && handle(arrival, event);
  if (!found && !(active_ && check_time(event))) return false;
  if (event.kind == EventKind::Ended || event.kind == EventKind::Interrupted) blame_stall(event.error);
  return true;
}

// A host gives up a client that has stalled. Its word for that is often lost, since the client's socket was full by
// then, and all that the client finds is silence.
void Line::blame_stall(Error& why) const {
  const bool given_up =
      why.code == REP_TIMED_OUT || why.code == REP_INTERRUPTED || (interrupted_ && why.code == REP_REFUSED);
  if (stall_ == 0 || !answered_ || !given_up) return;
  const std::string stall = fmt::format("this client stalled for {:.1f} s, as at a breakpoint", seconds(stall_));
  why.message = stall_ >= config_->timeout / 2 ? stall + ", and lost its link meanwhile"
                                               : fmt::format("{}, after {}", why.message, stall);
}

bool Line::check_time(Event& event) {
  if (resumption_ && resumption_->resend_log.bytes() > kMostUnconfirmed) {
    return ended({REP_OVER_LIMIT, "the host gives no receipts for commands"}, event);
  }
  const Time limit = interrupted_  ? resumption_->patience
                     : resumption_ ? std::min(config_->resume_after, config_->timeout)
                     : answered_   ? config_->timeout
                                   : config_->connect_timeout;
  if (now_ - heard_at_ < limit) {
    if (!interrupted_ || now_ < resumption_->redial_at) return false;
    if (resumption_->doubted && link_) return ended(std::move(resumption_->doubted), event);
    redial();
    return false;
  }
  Error why{
      answered_ ? REP_TIMED_OUT : REP_UNREACHABLE,
      fmt::format("{} from {} for {:g} s", answered_ ? "nothing was heard" : "no answer", address_, seconds(limit))};
  return interrupted_ ? ended(std::move(why), event) : broke(std::move(why), event);
}

// A host ends a connection with a Goodbye. The link's own word for it is outside the encryption and easy to forge, so
// it is believed only once an attempt to resume has failed.
bool Line::closed(Error why, Event& event) {
  if (!resumption_ || resumption_->host_key.empty() || interrupted_ || is_passing(why.code)) {
    return broke(std::move(why), event);
  }
  broke({REP_INTERRUPTED, "the link was closed without the host's goodbye"}, event);
  resumption_->doubted = std::move(why);
  return true;
}

bool Line::broke(Error why, Event& event) {
  if (resumption_ && resumption_->doubted && why.code != REP_INTERRUPTED) {
    return ended(std::move(resumption_->doubted), event);
  }
  // A host that is busy with other handshakes may turn an attempt away.
  const bool crowded = interrupted_ && (why.code == REP_FULL || why.code == REP_OVER_LIMIT);
  if (!resumption_ || !(is_passing(why.code) || crowded)) return ended(std::move(why), event);
  hang_up();
  if (std::exchange(interrupted_, true)) {
    resumption_->redial_at = now_ + kRedialPause;
    return false;
  }
  resumption_->redial_at = now_;
  resumption_->attempt_span = std::max(config_->resume_after, kSecond);
  event = {.kind = EventKind::Interrupted, .error = std::move(why)};
  return true;
}

Error Line::why_closed(const LinkEvent& event) const {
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

bool Line::handle(const LinkEvent& arrival, Event& event) {
  if (arrival.kind == LinkEvent::Kind::Closed) return closed(why_closed(arrival), event);
  if (arrival.kind == LinkEvent::Kind::Opened) {
    peer_ = arrival.peer;
    greeting_.drain(SIZE_MAX, kMaxPacket, [&](Bytes packet) { transmit(Channel::Reliable, packet); });
    return false;
  }
  stats_->bytes_in += arrival.packet.size();
  // These may overtake the Welcome or the Resumed.
  if (arrival.channel != Channel::Reliable && (!welcomed_ || interrupted_)) return false;
  if (interrupted_) return receive_resumed(arrival.packet, event);
  answered_ = true;
  heard_at_ = now_;
  // What comes right after a stall may have been waiting since it began.
  if (now_ - stall_ended_at_ > kLongestFrame) stall_ = 0;
  return receive(arrival, event);
}

bool Line::receive(const LinkEvent& arrival, Event& event) {
  event.kind = arrival.channel == Channel::State ? EventKind::State : EventKind::Body;
  event.channel = arrival.channel;
  event.packet = arrival.packet;
  if (arrival.channel == Channel::State) return true;
  const bool reliable = arrival.channel == Channel::Reliable;
  bool complete = true;
  if (Error error = reliable ? assembler_.read(arrival.packet, config_->max_size, event.body, complete)
                             : read_envelope(arrival.packet, event.body)) {
    return ended(std::move(error), event);
  }
  if (!reliable) return true;
  if (resumption_) {
    ResendLog& resend_log = resumption_->resend_log;
    if (resend_log.note_received(arrival.packet))
      send(Channel::Reliable, write_envelope(envelope::Receipt{resend_log.received()}));
    if (const auto* receipt = std::get_if<envelope::Receipt>(&event.body); receipt != nullptr && complete) {
      return !resend_log.confirm(receipt->received) &&
             ended(malformed("the host gave a receipt for packets that were never sent"), event);
    }
  }
  if (const auto* welcome = std::get_if<envelope::Welcome>(&event.body); welcome != nullptr && !welcomed_) {
    welcomed_ = true;
    if (welcome->secret.size() != ResumeSecret().size()) return true;
    resumption_ = Resumption{welcome->connection, Buffer(welcome->secret.begin(), welcome->secret.end()),
                             link_->remote_key(), welcome->patience_ms * kMillisecond};
  }
  return complete;
}

bool Line::receive_resumed(Bytes packet, Event& event) {
  Envelope body;
  if (Error error = read_envelope(packet, body)) return ended(std::move(error), event);
  if (const auto* goodbye = std::get_if<envelope::Goodbye>(&body)) {
    return broke({goodbye->code, printable(goodbye->reason, 512)}, event);
  }
  const auto* resumed = std::get_if<envelope::Resumed>(&body);
  if (resumed == nullptr || resumed->tick >> 52U != 0 || !resumption_->resend_log.confirm_exactly(resumed->received)) {
    return ended(malformed("the host's answer to a resume makes no sense"), event);
  }
  interrupted_ = false;
  resumption_->doubted = {};
  stall_ = 0;
  heard_at_ = now_;
  for (const Buffer& unconfirmed : resumption_->resend_log.unconfirmed()) transmit(Channel::Reliable, unconfirmed);
  event = {.kind = EventKind::Resumed, .tick = resumed->tick};
  return true;
}

void Line::send(Channel channel, Bytes packet) {
  if (interrupted_) return;
  if (channel == Channel::Reliable && resumption_) resumption_->resend_log.note_sent(packet);
  transmit(channel, packet);
}

void Line::transmit(Channel channel, Bytes packet) {
  link_->send(peer_, channel, packet);
  stats_->bytes_out += packet.size();
}

std::size_t Line::reliable_room(std::size_t most) const { return interrupted_ ? 0 : most - std::min(most, backlog()); }

void Line::flush() {
  if (link_ && timing_) link_->flush(now_);
}

}  // namespace replicate::impl
