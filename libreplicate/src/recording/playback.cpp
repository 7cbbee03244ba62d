#include "recording/playback.h"

#include <cmath>

#include <fmt/core.h>

#include "codec/convert/converter.h"
#include "recording/states.h"
#include "recording/viewer.h"
#include "schema/accepted.h"

namespace replicate::impl {
namespace {

// However high the speed, one receive stops after this many ticks and updates. That bounds its time and its notices.
constexpr std::size_t kMostWorkInAFrame = 1U << 16U;

// How a recording's schema relates to a client's. Unless they are the same, one of them accepts the other.
struct Pairing {
  std::shared_ptr<const Schema> recorded;
  std::shared_ptr<const AcceptedSchema> older;  // Null if they are the same.
  Direction direction = Direction::Inward;
};

Error pair_schemas(const RecordingStart& start, rep_schema client, Pairing& pairing) {
  pairing.recorded = client.model;
  if (start.fingerprint == client.model->fingerprint) return {};
  if (Error error = start.schema ? accept_schema(client, start.schema) : Error()) {
    rep_schema newer{start.schema};
    if (accept_schema(newer, client.model))
      return {REP_SCHEMA_MISMATCH,
              "the recording was made with a schema that this one cannot accept:\n" + error.message};
    pairing = {start.schema, newer.accepted.back(), Direction::Outward};
    return {};
  }
  for (const auto& accepted : client.accepted) {
    if (accepted->handle.model->fingerprint == start.fingerprint) pairing = {accepted->handle.model, accepted};
  }
  if (pairing.older) return {};
  return {REP_SCHEMA_MISMATCH, "the clip was made with another schema, and does not hold it"};
}

class Session final : public PlaybackSession, Viewer::Target {
 public:
  Session(std::shared_ptr<Playback> playback, Pairing pairing, const std::vector<TypeCodec>& type_codecs,
          std::uint32_t max_objects, Replicas& replicas)
      : playback_(std::move(playback)),
        pairing_(std::move(pairing)),
        reader_(playback_->recording, pairing_.recorded),
        type_codecs_(&type_codecs),
        max_objects_(max_objects),
        replicas_(&replicas) {
    if (pairing_.older) converter_.emplace(pairing_.older->match, pairing_.direction);
    playback_->reader = &reader_;
    status.tick_rate = playback_->recording->start().tick_rate;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override {
    if (playback_->reader == &reader_) playback_->reader = nullptr;
  }

  Error advance(Time now) override {
    if (playback_->reader != &reader_) return {REP_KICKED, "another client has connected to the playback"};
    const Time elapsed = viewer_ ? now - now_ : 0;
    now_ = now;
    work_ = 0;
    Error error = std::exchange(playback_->must_seek, false) || !viewer_ ? seek() : play(elapsed);
    if (error) return error;
    if (playback_->position >= static_cast<double>(status.tick)) pass_on_messages();
    status.shown_time = playback_->position;
    replicas_->show({now, playback_->position, 1, static_cast<double>(status.tick_rate)});
    return {};
  }

 private:
  Error seek() {
    const bool first = !viewer_;
    messages_.clear();
    replicas_->clear(status.tick, REP_VANISH_OUT_OF_VIEW);
    playback_->position = std::floor(playback_->position);
    const auto tick = static_cast<rep_tick>(playback_->position);
    if (Error error = reader_.seek(tick, playback_->player)) return error;
    viewer_.emplace(reader_.world(), Perspective{playback_->player, playback_->space});
    status.connection = playback_->player;
    envelope::Welcome welcome{status.connection, tick, static_cast<std::uint16_t>(status.tick_rate), 1};
    welcome.y_is_up = playback_->recording->start().y_is_up;
    replicas_->join(welcome, false);
    replicas_->playing_back = true;
    if (first) replicas_->notices.push({.kind = REP_CLIENT_NOTICE_CONNECTED, .tick = tick});
    if (Error error = show_frame(first)) return error;
    // After a change of view alone, the game has had this tick's messages.
    if (!std::exchange(playback_->moved, false) && !first) messages_.clear();
    return {};
  }

  // The tick after the one that is shown is read too, so that there is a state to interpolate towards.
  Error play(Time elapsed) {
    const Time period = kSecond / status.tick_rate;
    const double wanted =
        playback_->position + playback_->speed * (static_cast<double>(elapsed) / static_cast<double>(period));
    while (static_cast<double>(reader_.tick()) < wanted && reader_.has_next() && work_ < kMostWorkInAFrame) {
      if (Error error = reader_.next()) return error;
      if (Error error = show_frame()) return error;
    }
    playback_->position = std::min(wanted, static_cast<double>(reader_.tick()));
    return {};
  }

  void pass_on_messages() {
    for (Notice& message : std::exchange(messages_, {})) replicas_->playout.add(std::move(message));
  }

  Error show_frame(bool first = false) {
    pass_on_messages();
    status.tick = reader_.tick();
    replicas_->note_packet({status.tick});
    // The old space's objects have left the view in an earlier tick.
    const bool traveled = std::exchange(status.space, viewer_->space()) != viewer_->space();
    if (traveled) {
      replicas_->playout.flush();
      replicas_->notices.push({.kind = REP_CLIENT_NOTICE_TRAVELED, .tick = status.tick, .space = status.space});
    }
    work_ += 1 + viewer_->show_frame(*this);
    if (first || traveled) replicas_->playout.add({.kind = REP_CLIENT_NOTICE_READY, .tick = status.tick});
    return std::exchange(error_, {});
  }

  // Returns null if the client's schema does not send the type.
  const Type* client_type(const Type& recorded) const {
    if (!converter_) return &recorded;
    const Conversion* conversion = converter_->find(recorded);
    return conversion != nullptr ? &conversion->target() : nullptr;
  }

  ObjectState make_state(const TypeCodec& type_codec, RecordedObject& object, FieldAccess access) const {
    const Layout& layout = type_codec.type->layout;
    ObjectState state = replicas_->pool.make(type_codec);
    if (converter_) {
      converter_->find(object.type())->convert_whole(object.value(), state.value());
    } else {
      release_struct(layout, state.value());
      share_struct(layout, object.value(), state.value());
    }
    redact_struct(layout, state.value(), access);
    return state;
  }

  // Replicas relies on each id having one slot and one type, which a recording is not trusted to keep to.
  Error check_new(const RecordedObject& object, const TypeCodec& type_codec) const {
    if (replicas_->latest.count() >= max_objects_) {
      return {REP_OVER_LIMIT, fmt::format("the recording shows more objects than the limit of {}", max_objects_)};
    }
    const ObjectTimeline* leaving = replicas_->playout.timelines().find(object.id);
    const bool fits =
        replicas_->latest.find(object.id) == kNotHeld && (leaving == nullptr || leaving->type_codec == &type_codec);
    return fits ? Error() : playback_->recording->damaged(status.tick);
  }

  void show(std::uint32_t slot, RecordedObject& object, Viewer::Sight before, Viewer::Sight sight) override {
    const Type* type = client_type(object.type());
    if (type == nullptr || error_) return;
    const TypeCodec& type_codec = (*type_codecs_)[type->index];
    if (before.access == FieldAccess::Host) error_ = check_new(object, type_codec);
    if (error_) return;
    Update update{.form = sight != before ? Update::Form::Full : Update::Form::Delta,
                  .access = sight.owned ? FieldAccess::Owner : std::min(sight.access, FieldAccess::Team),
                  .slot = slot,
                  .id = object.id,
                  .type_codec = &type_codec,
                  .state = make_state(type_codec, object, sight.access)};
    // Every tick is there. So an object stood still until the tick before its change, and is never extrapolated.
    update.hints = {.rests = true, .woke = 1, .teleported = object.teleported ? 1U : 0U};
    replicas_->apply(std::move(update), {status.tick});
  }

  void remove(std::uint32_t slot, RecordedObject& object) override {
    if (error_ || !replicas_->latest.holds(slot)) return;
    const bool destroyed = object.fate == RecordedObject::Fate::Destroyed;
    replicas_->apply({.form = destroyed ? Update::Form::Destroyed : Update::Form::OutOfView, .slot = slot},
                     {status.tick});
  }

  void show(const RecordedMessage& message) override {
    const Type* type = client_type(*message.type);
    if (type == nullptr || error_) return;
    auto value = std::make_unique<TableValue>();
    BitReader in(message.body);
    if (value->unpack(*message.type, in, SIZE_MAX) || !in.at_end() || (converter_ && convert(*message.type, *value))) {
      error_ = playback_->recording->damaged(status.tick);
      return;
    }
    messages_.push_back(
        {.kind = REP_CLIENT_NOTICE_MESSAGE, .type = type, .tick = status.tick, .message = std::move(value)});
    ++work_;
  }

  // A notice must own its value, and a converted one points into the original. So it is written out and read again.
  Error convert(const Type& recorded, TableValue& value) {
    const Conversion& conversion = *converter_->find(recorded);
    ConvertedMessage converted;
    if (Error error = converted.convert(conversion, value.get())) return error;
    return value.read(conversion.target(), table_writer_.write_valid_message(conversion.target(), converted.get()));
  }

  std::shared_ptr<Playback> playback_;
  Pairing pairing_;
  std::optional<Converter> converter_;
  TableWriter table_writer_;
  RecordingReader reader_;
  std::optional<Viewer> viewer_;  // Empty until the first receive.
  const std::vector<TypeCodec>* type_codecs_;
  std::uint32_t max_objects_;
  Replicas* replicas_;
  // The messages of the last tick that was read. They wait here until it is reached, so that a seek can drop them.
  std::vector<Notice> messages_;
  Time now_ = 0;
  std::size_t work_ = 0;
  Error error_;  // The first that the frame in hand has met.
};

class SharedPlayback final : public PlaybackEndpoint {
 public:
  explicit SharedPlayback(std::shared_ptr<Playback> playback) : playback_(std::move(playback)) {}

  Error play(const rep_schema& schema, const std::vector<TypeCodec>& type_codecs, std::uint32_t max_objects,
             Replicas& replicas, std::unique_ptr<PlaybackSession>& session) const override {
    Pairing pairing;
    if (Error error = pair_schemas(playback_->recording->start(), schema, pairing)) return error;
    session = std::make_unique<Session>(playback_, std::move(pairing), type_codecs, max_objects, replicas);
    return {};
  }

  Error listen(const LinkOptions& /*options*/, std::unique_ptr<Link>& /*link*/) const override {
    return invalid("cannot listen on a playback's endpoint: it is for a client to connect to");
  }
  Error connect(const LinkOptions& /*options*/, std::unique_ptr<Link>& /*link*/) const override {
    return invalid("a playback sends no packets, so a client must connect to its endpoint directly");
  }
  std::string name() const override { return "playback"; }

 private:
  std::shared_ptr<Playback> playback_;
};

}  // namespace

Playback::Playback(std::shared_ptr<Recording> opened)
    : recording(std::move(opened)),
      schema{recording->start().schema},
      position(static_cast<double>(recording->first_tick())),
      player(recording->start().player),
      space(recording->start().space) {}

std::shared_ptr<const Endpoint> make_playback_endpoint(std::shared_ptr<Playback> playback) {
  return std::make_shared<SharedPlayback>(std::move(playback));
}

}  // namespace replicate::impl
