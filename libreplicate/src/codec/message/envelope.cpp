#include "codec/message/envelope.h"

#include <algorithm>
#include <array>

#include "codec/message/protocol.h"

namespace replicate::impl {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

// In the order of protocol::Status, without Deferred.
constexpr std::array kStatuses{REP_STATUS_ACCEPTED, REP_STATUS_REFUSED, REP_STATUS_PAUSED, REP_STATUS_UNANSWERED};

auto add_string(Builder& builder, std::string_view text) {
  return text.empty() ? flatbuffers::Offset<flatbuffers::String>() : builder.CreateString(text.data(), text.size());
}

std::string_view view_of(const flatbuffers::String* text) {
  return text != nullptr ? std::string_view(text->c_str(), text->size()) : std::string_view();
}

auto build(Builder& builder, const envelope::Join& join) {
  const auto build_id = add_string(builder, join.build_id);
  const auto token = add_string(builder, join.token);
  const auto accepts = join.accepts.empty() ? 0 : builder.CreateVector(join.accepts);
  return protocol::CreateJoin(builder, join.protocol, join.fingerprint, build_id,
                              static_cast<protocol::Encoding>(join.encoding), add_nested(builder, join.hello), token,
                              join.resumable, join.level, join.revision, accepts);
}

auto build(Builder& builder, const envelope::Goodbye& goodbye) {
  return protocol::CreateGoodbye(builder, goodbye.code, add_string(builder, goodbye.reason));
}

auto build(Builder& builder, const envelope::Welcome& welcome) {
  return protocol::CreateWelcome(builder, welcome.connection, welcome.tick, welcome.tick_rate, welcome.send_interval,
                                 add_bytes(builder, welcome.secret), welcome.patience_ms, welcome.level,
                                 welcome.y_is_up);
}

auto build(Builder& builder, const envelope::Resume& resume) {
  return protocol::CreateResume(builder, resume.connection, add_bytes(builder, resume.secret), resume.attempt,
                                resume.received);
}

auto build(Builder& builder, const envelope::Resumed& resumed) {
  return protocol::CreateResumed(builder, resumed.tick, resumed.received);
}

auto build(Builder& builder, const envelope::Receipt& receipt) {
  return protocol::CreateReceipt(builder, receipt.received);
}

auto build(Builder& builder, const envelope::Pause& pause) { return protocol::CreatePause(builder, pause.paused); }

auto build(Builder& builder, const envelope::Predict& predict) {
  return protocol::CreatePredictDirect(builder, &predict.start, &predict.stop);
}

auto build(Builder& builder, const envelope::Message& message) {
  std::vector<protocol::Lag> lags;
  lags.reserve(message.lags.size());
  for (const envelope::Lag& lag : message.lags) lags.emplace_back(lag.id, lag.ticks);
  std::vector<protocol::Blend> blends;
  if (std::ranges::any_of(message.lags, [](const envelope::Lag& lag) { return lag.blend.age != 0; })) {
    for (const envelope::Lag& lag : message.lags) blends.emplace_back(lag.blend.age, lag.blend.span);
  }
  const auto body = add_nested(builder, message.body);
  const auto lag_list = lags.empty() ? 0 : builder.CreateVectorOfStructs(lags);
  return protocol::CreateMessage(builder, message.type, message.ticket, message.tick, body, message.fraction, lag_list,
                                 blends.empty() ? 0 : builder.CreateVectorOfStructs(blends),
                                 message.frame ? 1U << 16U | *message.frame : 0);
}

auto build(Builder& builder, const envelope::Outcome& outcome) {
  const auto status = static_cast<protocol::Status>(std::ranges::find(kStatuses, outcome.status) - kStatuses.begin());
  return protocol::CreateOutcome(builder, outcome.ticket, status, outcome.refusal);
}

auto build(Builder& builder, const envelope::Deferral& deferral) {
  return protocol::CreateOutcome(builder, deferral.ticket, protocol::Status::Deferred);
}

auto build(Builder& builder, const envelope::Progress& progress) {
  return protocol::CreateProgress(builder, progress.done);
}

auto build(Builder& builder, const envelope::Travel& travel) {
  return protocol::CreateTravel(builder, travel.space, travel.tick);
}

auto build(Builder& builder, const envelope::Piece& piece) {
  return protocol::CreatePiece(builder, piece.total, add_bytes(builder, piece.bytes), piece.effect, piece.offset);
}

flatbuffers::Offset<protocol::Message> build(Builder& /*builder*/, const envelope::Batch& /*batch*/) {
  fatal("a batch has no envelope");
}

envelope::Join read_join(const protocol::Join& from) {
  envelope::Join join{from.protocol(),          from.fingerprint(),
                      view_of(from.build_id()), static_cast<std::uint8_t>(from.encoding()),
                      bytes_of(from.hello()),   view_of(from.token()),
                      from.resumable(),         from.level(),
                      from.revision()};
  for (std::size_t i = 0; i < std::min<std::size_t>(size_of(from.accepts()), envelope::kMostAccepts); ++i) {
    join.accepts.push_back(load<std::uint64_t>(from.accepts()->Data() + i * sizeof(std::uint64_t)));
  }
  return join;
}

envelope::Message read_message(const protocol::Message& from) {
  envelope::Message message{from.type(), from.ticket(), from.tick(), bytes_of(from.body()), from.fraction()};
  for (std::uint32_t i = 0; i < std::min(size_of(from.lags()), envelope::kMostLags); ++i) {
    // Copied out, since the verifier does not check that the elements are aligned.
    const auto lag = load<protocol::Lag>(from.lags()->Data() + i * sizeof(protocol::Lag));
    message.lags.push_back({lag.id(), lag.ticks()});
    if (i >= size_of(from.blends())) continue;
    const auto blend = load<protocol::Blend>(from.blends()->Data() + i * sizeof(protocol::Blend));
    message.lags.back().blend = {blend.age(), blend.span()};
  }
  if (from.frame() != 0) message.frame = static_cast<std::uint16_t>(from.frame());
  return message;
}

Error read_predict(const protocol::Predict& from, Envelope& body) {
  if (std::size_t{size_of(from.start())} + size_of(from.stop()) > envelope::kMostPredictIds) {
    return malformed("it named too many objects to predict at once");
  }
  const auto ids_of = [](const flatbuffers::Vector<std::uint64_t>* list) {
    std::vector<rep_id> ids(size_of(list));
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = load<rep_id>(list->Data() + i * sizeof(rep_id));
    return ids;
  };
  body = envelope::Predict{ids_of(from.start()), ids_of(from.stop())};
  return {};
}

Error read_outcome(const protocol::Outcome& from, Envelope& body) {
  const auto status = static_cast<std::size_t>(from.status());
  if (from.status() == protocol::Status::Deferred) {
    body = envelope::Deferral{from.ticket()};
  } else if (status < kStatuses.size()) {
    body = envelope::Outcome{from.ticket(), kStatuses[status], from.refusal()};
  } else {
    return {REP_BAD_PACKET, "an outcome has an unknown status"};
  }
  return {};
}

}  // namespace

Buffer write_envelope(const Envelope& body) {
  Builder builder(256);
  const Bytes bytes =
      std::visit([&](const auto& value) { return finish_envelope(builder, build(builder, value)); }, body);
  return {bytes.begin(), bytes.end()};
}

Error read_envelope(Bytes packet, Envelope& body) {
  const protocol::Envelope* root = verified_envelope(packet);
  if (root == nullptr) return {REP_BAD_PACKET, "a packet is not a valid envelope"};
  if (const auto* join = root->body_as_Join()) {
    body = read_join(*join);
  } else if (const auto* goodbye = root->body_as_Goodbye()) {
    const bool known = goodbye->code() != REP_OK && goodbye->code() <= REP_CODE_MAX;
    body = envelope::Goodbye{known ? static_cast<rep_code>(goodbye->code()) : REP_KICKED, view_of(goodbye->reason())};
  } else if (const auto* welcome = root->body_as_Welcome()) {
    body = envelope::Welcome{
        welcome->connection(),       welcome->tick(),        welcome->tick_rate(), welcome->send_interval(),
        bytes_of(welcome->secret()), welcome->patience_ms(), welcome->level(),     welcome->y_is_up()};
  } else if (const auto* resume = root->body_as_Resume()) {
    body = envelope::Resume{resume->connection(), bytes_of(resume->secret()), resume->attempt(), resume->received()};
  } else if (const auto* resumed = root->body_as_Resumed()) {
    body = envelope::Resumed{resumed->tick(), resumed->received()};
  } else if (const auto* receipt = root->body_as_Receipt()) {
    body = envelope::Receipt{receipt->received()};
  } else if (const auto* pause = root->body_as_Pause()) {
    body = envelope::Pause{pause->paused()};
  } else if (const auto* predict = root->body_as_Predict()) {
    return read_predict(*predict, body);
  } else if (const auto* message = root->body_as_Message()) {
    body = read_message(*message);
  } else if (const auto* outcome = root->body_as_Outcome()) {
    return read_outcome(*outcome, body);
  } else if (const auto* progress = root->body_as_Progress()) {
    body = envelope::Progress{progress->done()};
  } else if (const auto* travel = root->body_as_Travel()) {
    body = envelope::Travel{travel->space(), travel->tick()};
  } else if (const auto* piece = root->body_as_Piece()) {
    body = envelope::Piece{piece->total(), bytes_of(piece->bytes()), piece->effect(), piece->offset()};
  } else {
    return {REP_BAD_PACKET, "an envelope is of an unknown kind, or on the wrong channel"};
  }
  return {};
}

}  // namespace replicate::impl
