#include "host/session/packet_receiver.h"

#include <fmt/core.h>

#include "host/replication/acknowledgements.h"

namespace replicate::impl {
namespace {

// The largest envelope that is taken from a client that has not joined.
constexpr std::size_t kMostBytesBeforeJoining = 64 * std::size_t{1024};

Error why_closed(const LinkEvent& event) {
  const bool by_choice = event.code == REP_LEFT || event.code == REP_OK;
  if (by_choice) return {REP_LEFT, "the client left"};
  if (!event.reason.empty()) return {event.code, std::string(event.reason)};
  return {event.code, event.code == REP_TIMED_OUT ? "the client fell silent" : "the client gave the connection up"};
}

// A packed message cannot be read until the client has joined, so one that comes too early looks like nonsense.
Error why_unreadable(const ConnectionState& state, Error error) {
  const bool early = !state.has_joined() && state.stage() != ConnectionState::Stage::Handshake;
  return early && error.code == REP_BAD_PACKET ? malformed("it sent a packet before it had joined") : std::move(error);
}

Error out_of_place() { return malformed("it sent an envelope that is out of place"); }

// An object may have left the view since the client asked, and the client then stops predicting it by itself.
void choose_predicted(Connection& connection, std::span<const rep_id> ids, bool chosen) {
  for (const rep_id id : ids) {
    if (!connection.view.holds(id)) continue;
    connection.view.detail(connection.view.find(id)).chosen = chosen;
    connection.interest.recheck.push_back(index_of(id));
  }
}

}  // namespace

PacketReceiver::PacketReceiver(rep_world& world) : world_(&world) {
  readers_.push_back({BatchReader(*world.schema)});
  for (const auto& older : world.older_schemas) readers_.push_back({BatchReader(older->model())});
}

void PacketReceiver::receive(Link& link, Time now, const Error& closing) {
  now_ = now;
  ConnectionTable& connections = world_->connections;
  for (LinkEvent event; link.poll(now, event);) {
    Connection* connection = connections.find(link, event.peer);
    if (connection == nullptr) {
      if (event.kind != LinkEvent::Kind::Opened) continue;
      Connection& opened = connections.open(link, event.peer, *world_->schema);
      world_->metering.add(opened);
      if (closing) connections.end(opened, closing);
    } else if (event.kind == LinkEvent::Kind::Closed) {
      connections.on_link_closed(*connection, why_closed(event));
    } else if (event.kind == LinkEvent::Kind::Packet && !connection->state.ending()) {
      connections.on_packet(*connection);
      if (Error error = receive_packet(*connection, event.channel, event.packet)) {
        connections.end(*connection, std::move(error));
      }
    }
  }
}

Error PacketReceiver::receive_packet(Connection& connection, Channel channel, Bytes packet) {
  const rep_host_config& config = world_->settings.config;
  ReceiveState& receiving = connection.receiving;
  receiving.bytes += packet.size();
  world_->stats.bytes_in += packet.size();
  if (const Time silence = receiving.silence.measure(connection.sending.packets.newest_delivered_tick(), now_)) {
    for (RateLimiter* limiter : {&receiving.packet_rate, &receiving.message_rate, &receiving.resync_rate}) {
      limiter->allow_for_silence(silence, std::max(config.timeout, config.grace), now_);
    }
  }
  const std::uint32_t limit = config.max_packet_rate;
  if (!receiving.packet_rate.spend(1, limit, now_)) {
    ++world_->stats.over_packet_rate;
    return {REP_OVER_LIMIT, fmt::format("it sent more than {} packets a second", limit)};
  }
  return channel == Channel::State ? receive_ack(connection, packet) : receive_envelope(connection, channel, packet);
}

Error PacketReceiver::receive_ack(Connection& connection, Bytes packet) {
  if (!connection.state.has_joined()) return malformed("it sent a reply before it had joined");
  std::unique_ptr<AckCodec>& codec = readers_[schema_number(connection)].acks[connection.join.encoding];
  if (!codec) codec = connection.join.encoding->make_ack_codec(schema_of(connection, *world_->schema));
  if (Error error = codec->read(packet, ack_)) return error;
  if (connection.profiler) [[unlikely]]
    connection.profiler->note_ack(*codec, ack_, packet.size());
  const std::uint32_t limit = world_->settings.config.max_resync_rate;
  if (!ack_.resync.empty() && !connection.receiving.resync_rate.spend(ack_.resync.size(), limit, now_)) {
    ++world_->stats.over_resync_rate;
    return {REP_OVER_LIMIT, fmt::format("it asked for more than {} full updates a second", limit)};
  }
  if (Error error = receive_acks(connection, ack_, now_, world_->stats)) return error;
  connection.inputs.receive(ack_);
  return {};
}

Error PacketReceiver::receive_join(Connection& connection, const envelope::Join& join) {
  Error error = world_->handshake.receive(connection, join, world_->tick, now_);
  world_->metering.note_schema(connection);
  return error;
}

// A reliable packet may be one piece of a long envelope, and then nothing more happens until the last piece. Every
// reliable packet is counted for resuming, whole or not. A complete envelope must suit the connection's stage: a Join
// or a Resume during the handshake, and a message once the client has joined.
Error PacketReceiver::receive_envelope(Connection& connection, Channel channel, Bytes packet) {
  const bool joined = connection.state.has_joined();
  const bool reliable = channel == Channel::Reliable;
  const std::size_t max_size = joined ? world_->settings.config.max_size : kMostBytesBeforeJoining;
  const MessageForm form = connection.link.form();
  Envelope body;
  bool complete = true;
  if (Error error = reliable ? connection.receiving.assembler.read(form, packet, max_size, body, complete)
                             : read_packet(form, packet, body)) {
    if (error.code == REP_OVER_LIMIT) ++world_->stats.over_size;
    return why_unreadable(connection.state, std::move(error));
  }
  if (connection.profiler && joined) connection.profiler->note_arrival(body, 8 * packet.size(), reliable);
  if (ResumeState* resume = connection.link.resume_state(); resume != nullptr && reliable) {
    const auto send_receipt = [&](std::uint64_t count) { connection.link.send_now(envelope::Receipt{count}); };
    if (!resume->resend_log.note_received(packet, receipt_in(body), true, send_receipt)) {
      return malformed("it gave a receipt for packets that were never sent");
    }
    if (receipt_in(body)) return {};
  }
  if (!complete) return {};
  if (reliable && connection.state.stage() == ConnectionState::Stage::Handshake) {
    if (const auto* join = std::get_if<envelope::Join>(&body)) return receive_join(connection, *join);
    if (const auto* resume = std::get_if<envelope::Resume>(&body)) {
      return world_->connections.resume(connection, *resume, world_->tick);
    }
  }
  if (const auto* batch = std::get_if<envelope::Batch>(&body))
    return receive_batch(connection, channel, *batch, packet);
  if (!joined) return out_of_place();
  return receive_from_player(connection, channel, body);
}

Error PacketReceiver::receive_from_player(Connection& connection, Channel channel, const Envelope& body) {
  const bool reliable = channel == Channel::Reliable;
  if (const auto* echo = std::get_if<envelope::Travel>(&body); echo != nullptr && reliable)
    return Travels::receive_echo(connection, *echo);
  const auto* predict = std::get_if<envelope::Predict>(&body);
  if (predict != nullptr && reliable && connection.sending.level_2) {
    choose_predicted(connection, predict->start, true);
    choose_predicted(connection, predict->stop, false);
    return {};
  }
  const auto* message = std::get_if<envelope::Message>(&body);
  return message != nullptr ? world_->requests.receive(connection, channel, *message, now_) : out_of_place();
}

// Each message is held to the limits before the next is read, so a batch allows a client no more than separate packets
// would. `packet` is the batch, or its last piece.
Error PacketReceiver::receive_batch(Connection& connection, Channel channel, const envelope::Batch& batch,
                                    Bytes packet) {
  const bool reliable = channel == Channel::Reliable;
  const std::size_t most_bulk = std::max<std::size_t>(world_->settings.config.max_size, kMaxPacket);
  BatchReader& reader = readers_[schema_number(connection)].batches;
  if (Error error = reader.open(batch, reliable ? Kind::Command : Kind::Request, most_bulk)) return error;
  for (Envelope item; !reader.done();) {
    if (Error error = reader.next(item)) {
      if (error.code == REP_OVER_LIMIT) ++world_->stats.over_size;
      return error;
    }
    if (connection.profiler) {
      connection.profiler->note_arrival(item, batch.joined ? 8 * packet.size() : reader.item_bits(), reliable);
    }
    const auto& message = std::get<envelope::Message>(item);
    // The link has repeated this packet. Repeats do not count towards the rate of messages, so the rest is left unread.
    if (!reliable && !connection.requests.seen.is_new(message.ticket)) return {};
    if (Error error = world_->requests.receive(connection, channel, message, now_)) return error;
  }
  return {};
}

}  // namespace replicate::impl
