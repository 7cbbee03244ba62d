#include "client/client.h"

#include <functional>

#include <fmt/core.h>

#include "base/finite.h"
#include "base/sized.h"
#include "base/utf8.h"
#include "codec/message/message.h"
#include "schema/accepted.h"

using namespace replicate::impl;

namespace {

// Returns the config with its defaults filled in. An invalid config is fatal.
rep_client_config checked(const rep_client_config* given) {
  fatal_if(rep_client::check(given));
  rep_client_config config = read_sized(given);
  default_to(config.connect_timeout, 8 * kSecond);
  default_to(config.timeout, 10 * kSecond);
  default_to(config.max_size, 1U << 20U);
  default_to(config.resume_after, 3 * kSecond);
  default_to(config.max_objects, 1U << 18U);
  default_to(config.wire_level, kHighestWireLevel);
  return config;
}

std::vector<std::uint64_t> fingerprints_for_join(const rep_schema& schema) {
  std::vector<std::uint64_t> fingerprints;
  for (const auto& older : std::span(schema.accepted).last(std::min(schema.accepted.size(), envelope::kMostAccepts)))
    fingerprints.push_back(older->handle.model->fingerprint);
  return fingerprints;
}

}  // namespace

Error rep_client::check(const rep_client_config* given) {
  const rep_client_config config = read_sized(given);
  if (find_encoding(config.encoding, 1) == nullptr)
    return invalid("a client's encoding must be packed, tables or in place");
  if (config.wire_level > kHighestWireLevel) {
    return invalid(fmt::format("a client's wire level must be at most {}", kHighestWireLevel));
  }
  if (config.connect_timeout < 0 || config.timeout < 0 || config.resume_after < 0) {
    return invalid("a client's time-outs must not be negative");
  }
  return {};
}

rep_client::rep_client(const rep_schema& its_schema, const rep_client_config* given)
    : schema_handle(its_schema),
      schema(its_schema.model),
      config(checked(given)),
      build_id(config.build_id != nullptr ? config.build_id : ""),
      log(config.log),
      warnings(log),
      type_codecs(make_type_codecs(*schema)),
      replicas(type_codecs, stats, log),
      requests(*schema, config, replicas, stats, warnings),
      connection_(config, stats),
      batch_reader_(*schema) {
  replicas.interpolation = !in_place();
}

rep_client::~rep_client() { leave(); }

const SharedWorld* rep_client::shared_world() const { return in_place() ? connection_.shared_world() : nullptr; }

void rep_client::connect(std::shared_ptr<const Endpoint> endpoint, const void* hello) {
  leave();
  // An earlier connection is kept only if it still has commands to deliver. The others are dropped, because they might
  // take up the place on the host that the new connection needs.
  closing_.remove_if([](const ClosingConnection& closing) { return closing.done() || !closing.has_commands(); });
  state = REP_CLIENT_CONNECTING;
  if (endpoint->is_playback()) {
    if (Error error = play(static_cast<const PlaybackEndpoint&>(*endpoint))) end(std::move(error));
    return;
  }
  envelope::Join join{kProtocolVersion,
                      schema->fingerprint,
                      build_id,
                      static_cast<std::uint8_t>(config.encoding),
                      {},
                      token,
                      !in_place(),
                      static_cast<WireLevel>(config.wire_level)};
  // At level 1 a client says exactly what release 1.0 says.
  if (join.level >= 2) {
    join.revision = revision_of(*schema);
    join.accepts = fingerprints_for_join(schema_handle);
  }
  TableWriter writer;
  if (schema->hello != nullptr) {
    std::vector<const Variable*> corrected;
    join.hello = writer.write_message(*schema->hello, hello != nullptr ? hello : schema->hello->layout.defaults.data(),
                                      corrected);
    if (Error error = check_corrections(*schema->hello, corrected, warnings)) return end(std::move(error));
    // A hello that takes too much memory is found here, where the game can be told why.
    if (Error error = TableValue().read(*schema->hello, join.hello)) return end({REP_INVALID, error.message});
    requests.add_hello(*schema->hello);
  }
  if (Error error = connection_.open(std::move(endpoint), join)) return end(std::move(error));
  if (in_place() && shared_world() == nullptr) {
    end({REP_INVALID,
         "reading in place needs the local endpoint of a host in this process, not " + connection_.address()});
  }
}

Error rep_client::play(const PlaybackEndpoint& endpoint) {
  if (in_place()) return invalid("reading in place needs the local endpoint of a host in this process, not a playback");
  return endpoint.play(schema_handle, type_codecs, config.max_objects, replicas, playback);
}

void rep_client::leave() {
  if (state == REP_CLIENT_DISCONNECTED) return;
  if (session) send_pending();
  // An attempt that has not joined has no commands to send.
  closing_.emplace_back(std::exchange(connection_, HostConnection(config, stats)),
                        session ? requests.take_commands() : UnsentCommands{}, config.timeout);
  end({REP_LEFT, "the client left"});
}

void rep_client::end(Error why) {
  connection_.close(why.code);
  const rep_tick tick = rep_client_tick(this);
  session.reset();
  playback.reset();
  state = REP_CLIENT_DISCONNECTED;
  requests.abandon();
  replicas.clear(tick, REP_VANISH_DISCONNECTED);
  replicas.notices.push({.kind = REP_CLIENT_NOTICE_DISCONNECTED, .tick = tick, .error = std::move(why)});
}

void rep_client::receive(Time now) {
  if (session) session->end_step(now_);
  replicas.notices.trim();
  now_ = std::max(now_, now);
  for (ClosingConnection& closing : closing_) closing.receive(now_);
  // A custom transport need not report when it has finished closing. So while the client is disconnected, even a
  // connection that seems done is kept running.
  if (state != REP_CLIENT_DISCONNECTED) closing_.remove_if(std::mem_fn(&ClosingConnection::done));
  connection_.set_time(now_);
  for (HostConnection::Event event; !replicas.playout.is_full() && connection_.poll(event);) {
    if (Error error = handle(event)) end(std::move(error));
  }
  requests.advance(now_, connection_);
  if (session) {
    session->advance(now_);
  } else if (playback) {
    state = REP_CLIENT_READY;
    if (Error error = playback->advance(now_)) end(std::move(error));
  } else {
    // Without a session there is no clock to wait for, so every queued notice is released at once.
    replicas.playout.advance({}, false);
  }
}

Error rep_client::handle(HostConnection::Event& event) {
  switch (event.kind) {
    case HostConnection::Event::Kind::State:
      return session->receive_state(event.packet, now_);
    case HostConnection::Event::Kind::Body:
      return event.channel == Channel::Reliable ? receive_reliable(event.body) : receive_effects(event.body);
    case HostConnection::Event::Kind::Interrupted:
      replicas.playout.add({.kind = REP_CLIENT_NOTICE_INTERRUPTED, .error = std::move(event.error)});
      return {};
    case HostConnection::Event::Kind::Resumed:
      session->resume(event.tick);
      ++stats.resumed;
      replicas.playout.add({.kind = REP_CLIENT_NOTICE_RESUMED});
      return {};
    case HostConnection::Event::Kind::Ended:
      break;
  }
  return std::move(event.error);
}

Error rep_client::receive_reliable(const Envelope& body) {
  if (const auto* message = std::get_if<envelope::Message>(&body); message != nullptr && session) {
    return receive_message(Channel::Reliable, *message);
  }
  if (const auto* batch = std::get_if<envelope::Batch>(&body); batch != nullptr && session) {
    return receive_batch(Channel::Reliable, *batch);
  }
  if (const auto* goodbye = std::get_if<envelope::Goodbye>(&body))
    return {goodbye->code, printable(goodbye->reason, 512)};
  if (const auto* progress = std::get_if<envelope::Progress>(&body); progress != nullptr && session) {
    return receive_progress(progress->done);
  }
  if (const auto* travel = std::get_if<envelope::Travel>(&body); travel != nullptr && session) {
    return receive_travel(*travel);
  }
  if (const auto* pause = std::get_if<envelope::Pause>(&body); pause != nullptr && session) {
    session->paused = pause->paused;
    return {};
  }
  if (const auto* outcome = std::get_if<envelope::Outcome>(&body);
      outcome != nullptr && (session || outcome->ticket == kHelloTicket)) {
    // State travels apart from outcomes, so the object of a predicted spawn is given some time to arrive.
    return requests.receive(*outcome, now_ + kSecond / 4 + (session ? 2 * session->round_trip() : 0));
  }
  if (const auto* deferral = std::get_if<envelope::Deferral>(&body);
      deferral != nullptr && (session || deferral->ticket == kHelloTicket)) {
    requests.receive(*deferral);
    return {};
  }
  const auto* welcome = std::get_if<envelope::Welcome>(&body);
  if (welcome == nullptr || session) return malformed("the host sent an envelope that is out of place");
  if (welcome->connection == 0 || welcome->tick_rate == 0 || welcome->tick_rate > kHighestTickRate ||
      welcome->send_interval == 0 || welcome->tick > kHighestStartTick || welcome->level == 0 ||
      welcome->level > config.wire_level) {
    return malformed("the host's welcome makes no sense");
  }
  const Encoding& encoding = *find_encoding(config.encoding, welcome->level);
  replicas.join(*welcome, welcome->level >= 2 && !in_place());
  session.emplace(*schema, *welcome, encoding.make_reader(type_codecs, replicas.pool), encoding.make_ack_codec(*schema),
                  replicas, config, stats, now_);
  state = REP_CLIENT_LOADING;
  replicas.playout.add({.kind = REP_CLIENT_NOTICE_CONNECTED});
  return {};
}

Error rep_client::receive_progress(float done) {
  // The client has begun to travel.
  if (done == 0 && session->level() >= 2) {
    state = REP_CLIENT_LOADING;
    session->progress = 0;
  }
  if (is_nan(done) || done < 0 || done > 1 || state == REP_CLIENT_READY)
    return malformed("the host's progress makes no sense");
  session->progress = std::max(session->progress, done);
  if (done < 1) return {};
  state = REP_CLIENT_READY;
  replicas.playout.add({.kind = REP_CLIENT_NOTICE_READY});
  return {};
}

// The host sends nothing of the new space until it has the echo. So whatever is waiting here is of the old one, or of
// all spaces, and can be shown at once.
Error rep_client::receive_travel(const envelope::Travel& travel) {
  if (session->level() < 2 || travel.space == REP_ALL_SPACES) return malformed("the host's travel makes no sense");
  replicas.leave_space();
  replicas.notices.push({.kind = REP_CLIENT_NOTICE_TRAVELED, .tick = travel.tick, .space = travel.space});
  state = REP_CLIENT_LOADING;
  session->progress = 0;
  session->last_travel = travel;
  session->owes_echo = true;
  return {};
}

// Effects are unreliable, so the network may duplicate a packet. An envelope is recognised by its ticket, a batch by
// its number, and an effect that comes in pieces by theirs.
Error rep_client::receive_effects(const Envelope& body) {
  Buffer whole;
  Envelope joined;
  const auto* piece = session->level() >= 2 ? std::get_if<envelope::Piece>(&body) : nullptr;
  const bool in_pieces = piece != nullptr && piece->effect != 0;
  if (in_pieces) {
    if (Error error = session->large_effects.add(*piece, whole); error || whole.empty()) return error;
    if (Error error = read_joined(connection_.form(), whole, joined)) return error;
  }
  const Envelope& effects = in_pieces ? joined : body;
  if (const auto* batch = std::get_if<envelope::Batch>(&effects)) return receive_batch(Channel::Messages, *batch);
  const auto* message = std::get_if<envelope::Message>(&effects);
  if (message == nullptr) return malformed("the host sent an envelope on the wrong channel");
  const Type* type = schema->find(message->type);
  const bool repeated =
      type != nullptr && type->kind == Kind::Effect && !in_pieces && !session->effects.admit(message->ticket);
  return repeated ? Error() : receive_message(Channel::Messages, *message);
}

Error rep_client::receive_batch(Channel channel, const envelope::Batch& batch) {
  const bool reliable = channel == Channel::Reliable;
  const std::size_t most_bulk = reliable ? std::max<std::size_t>(config.max_size, kMaxPacket) : kMaxEffectSize;
  if (Error error = batch_reader_.open(batch, reliable ? Kind::Event : Kind::Effect, most_bulk)) return error;
  if (!reliable && !batch.joined && !session->effects.admit(batch_reader_.number())) return {};
  for (Envelope item; !batch_reader_.done();) {
    if (Error error = batch_reader_.next(item)) return error;
    const auto* message = std::get_if<envelope::Message>(&item);
    if (Error error = message != nullptr ? receive_message(channel, *message) : receive_reliable(item)) return error;
  }
  return {};
}

Error rep_client::receive_message(Channel channel, const envelope::Message& message) {
  const Type* type = schema->find(message.type);
  if (type == nullptr || type->kind != (channel == Channel::Reliable ? Kind::Event : Kind::Effect)) {
    return malformed("the host sent a message of an unknown type, or on the wrong channel");
  }
  const rep_tick traveled_at = session->last_travel.tick;
  if (type->kind == Kind::Effect && traveled_at != 0 && message.tick <= traveled_at) return {};
  auto value = std::make_unique<TableValue>();
  if (Error error = take_value(*type, message, *value)) return error;
  std::vector<rep_id> names;
  if (type->kind == Kind::Event) collect_references(type->layout, value->get(), names);
  replicas.playout.add({.kind = REP_CLIENT_NOTICE_MESSAGE,
                        .type = type,
                        .tick = session->clamp_tick(message.tick),
                        .message = std::move(value)},
                       std::move(names));
  return {};
}

bool rep_client::next_step(rep_step& step) { return session && session->next_step(now_, step); }

rep_ticket rep_client::send(const Type& type, const void* message) {
  return requests.add(type, message, session ? session->shown_time() : 0,
                      session ? session->frame_for_message(now_) : std::nullopt, connection_);
}

void rep_client::flush() {
  for (ClosingConnection& closing : closing_) closing.flush();
  if (session) {
    session->end_step(now_);
    if (connection_.reliable_room() != 0 && std::exchange(session->owes_echo, false)) {
      connection_.send(Channel::Reliable, write_envelope(session->last_travel));
    }
    for (envelope::Predict predict; connection_.reliable_room() != 0 && replicas.take_choices(predict);) {
      connection_.send(Channel::Reliable, write_envelope(predict));
    }
    send_pending();
    if (const Bytes ack = session->ack(now_, connection_.max_datagram(), warnings); !ack.empty())
      connection_.send(Channel::State, ack);
  }
  connection_.flush();
}

void rep_client::send_pending() { requests.send(connection_, now_ + 2 * kSecond + 4 * session->round_trip()); }
