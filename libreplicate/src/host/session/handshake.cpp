#include "host/session/handshake.h"

#include <fmt/core.h>

#include "base/utf8.h"
#include "host/versions/mismatch.h"

namespace replicate::impl {
namespace {

// A client hears nothing else until it is welcomed, so without these deferrals it would time out.
constexpr Time kBetweenDeferrals = kSecond / 2;

std::string refusal_name(const Type& type, std::int64_t refusal) {
  if (type.refusal == nullptr) return "";
  const auto member = std::ranges::find(type.refusal->members, refusal, &Enum::Member::value);
  return ": " + (member != type.refusal->members.end() ? member->name : std::to_string(refusal));
}

}  // namespace

OlderSchema* Handshake::find_older(std::uint64_t fingerprint) const {
  for (const auto& older : *older_schemas_) {
    if (older->model().fingerprint == fingerprint) return older.get();
  }
  return nullptr;
}

// The token is checked last, so that it is not used up by a client that is turned away for another reason.
Error Handshake::check(Connection& connection, const envelope::Join& join) {
  if (join.protocol != kProtocolVersion) {
    return {REP_PROTOCOL_MISMATCH,
            fmt::format("the host speaks protocol version {} and the client {}", kProtocolVersion, join.protocol)};
  }
  if (join.level == 0) return {REP_PROTOCOL_MISMATCH, "there is no wire level 0"};
  const Encoding* encoding = find_encoding(join.encoding, join.level);
  if (encoding == nullptr || (encoding->in_place && connection.link.transport() != local_link_)) {
    return {REP_PROTOCOL_MISMATCH, fmt::format("the host has no encoding {}", join.encoding)};
  }
  if (join.fingerprint != schema_->fingerprint) {
    if (find_older(join.fingerprint) == nullptr) return schema_mismatch(*schema_, revision_, join);
    if (encoding->in_place) {
      return {REP_SCHEMA_MISMATCH,
              "a client that reads in place needs the host's own schema; give it that, or another encoding"};
    }
  }
  if (!settings_->build_id.empty() && join.build_id != settings_->build_id) {
    return {REP_BUILD_MISMATCH, fmt::format(R"(the build ids differ: the host's is "{}" and the client's "{}")",
                                            printable(settings_->build_id, 80), printable(join.build_id, 80))};
  }
  if (refusal_) return refusal_;
  if (Error error = connections_->check_capacity(connection); error || !tokens_) return error;
  Error error = tokens_->admit(join.token, connection.join.identity);
  if (error) ++stats_->bad_tokens;
  return error;
}

Error Handshake::receive(Connection& connection, const envelope::Join& join, rep_tick tick, Time now) {
  if (Error error = check(connection, join)) {
    connections_->log_refusal(connection, error);
    return error;
  }
  connection.join.level = std::min(join.level, kHighestWireLevel);
  connection.join.encoding = find_encoding(join.encoding, connection.join.level);
  // A client that reads in place is sent no values, and its packets have the same form at every level.
  if (connection.join.level >= 2 && !connection.join.encoding->in_place) {
    connection.sending.transfers.open_window(settings_->config.max_size);
    connection.sending.level_2 = true;
  }
  connection.join.resumable = join.resumable && settings_->config.grace > 0;
  if (OlderSchema* older = find_older(join.fingerprint)) {
    connection.join.older = older;
    ++older->connections;
    connection.inputs.convert_from(*older);
  }
  if (schema_->hello != nullptr) return pass_hello_to_game(connection, join.hello, now);
  connections_->assign_id(connection);
  connections_->welcome(connection, tick);
  return {};
}

Error Handshake::pass_hello_to_game(Connection& connection, Bytes hello, Time now) {
  WorldNotice notice{.type = schema_->hello, .ticket = kHelloTicket};
  if (const Type* sent = schema_of(connection, *schema_).hello) {
    if (Error error = notice.message.read(*sent, hello)) return error;
    if (const OlderSchema* older = connection.join.older) {
      if (Error error = notice.converted.convert(*older->inward.find(*sent), notice.message.get())) return error;
    }
  }
  connections_->assign_id(connection);
  notice.connection = connection.id;
  notices_->push(std::move(notice));
  connection.join.hello = {.deadline = now + settings_->config.verdict_timeout,
                           .deferral_at = now + settings_->deferral_delay()};
  return {};
}

// A client whose schema is older than the hello has sent none. The game gets the defaults, and the client no verdict.
void Handshake::send_if_it_has_hello(Connection& connection, const Envelope& body) const {
  if (schema_of(connection, *schema_).hello != nullptr) connection.link.send_now(body);
}

bool Handshake::mark_read(Connection& connection) {
  if (!connection.join.hello || connection.state.ending()) return false;
  connection.join.hello->read = true;
  return true;
}

bool Handshake::answer(Connection& connection, bool accepted, std::int64_t refusal, rep_tick tick) {
  if (!connection.join.hello || !connection.join.hello->read) return false;
  connection.join.hello.reset();
  if (accepted) {
    send_if_it_has_hello(connection, envelope::Outcome{kHelloTicket, REP_STATUS_ACCEPTED});
    if (!connection.state.ending()) connections_->welcome(connection, tick);
  } else {
    const Type* sent = schema_of(connection, *schema_).hello;
    const std::int64_t told = sent == schema_->hello ? refusal : sent != nullptr ? known_refusal(*sent, refusal) : 0;
    send_if_it_has_hello(connection, envelope::Outcome{kHelloTicket, REP_STATUS_REFUSED, told});
    const std::string name = sent != nullptr && told == refusal ? refusal_name(*sent, refusal) : "";
    connections_->end(connection, {REP_REFUSED, "the game refused the hello" + name}, false);
  }
  return true;
}

void Handshake::check_deadline(Connection& connection, Time now) {
  std::optional<PendingHello>& hello = connection.join.hello;
  if (!hello) return;
  if (now >= hello->deadline) {
    if (!hello->read) notices_->warn_of_unread(*schema_->hello);
    send_if_it_has_hello(connection, envelope::Outcome{kHelloTicket, REP_STATUS_UNANSWERED});
    connections_->end(connection, {REP_REFUSED, "the game did not answer the hello in time"});
    hello.reset();
  } else if (now >= hello->deferral_at) {
    send_if_it_has_hello(connection, envelope::Deferral{kHelloTicket});
    hello->deferral_at = now + kBetweenDeferrals;
  }
}

}  // namespace replicate::impl
