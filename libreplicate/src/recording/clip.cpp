#include "recording/clip.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/objects/store.h"
#include "recording/frame_writer.h"
#include "recording/reader.h"
#include "recording/recording_file.h"
#include "recording/states.h"

namespace replicate::impl {
namespace {

// A clip knows only whether an object is on its player's team, and so has this one team.
constexpr rep_team kPlayersTeam = 1;

class ClipWriter final : public Viewer::Target {
 public:
  ClipWriter(const std::vector<TypeCodec>& type_codecs, const Perspective& perspective)
      : perspective_(&perspective), store_(type_codecs), writer_(type_codecs) {}

  // Returns the frame of what the viewer shows next. It lasts until the next call.
  Bytes write_frame(Viewer& viewer, rep_tick tick) {
    ++now_;
    viewer.show_frame(*this);
    store_.forget_spawned();
    out_.rewind();
    writer_.write_objects(out_, tick, now_);
    writer_.write_rules(out_);
    for (const RecordedMessage& message : std::exchange(messages_, {})) FrameWriter::write_message(out_, message);
    FrameWriter::end_list(out_);
    write_player(viewer.player());
    FrameWriter::end_list(out_);
    rep_connection last = 0;
    for (const std::uint32_t slot : std::exchange(entered_, {}))
      FrameWriter::write_sight(out_, last, perspective_->player, slot, true);
    FrameWriter::end_list(out_);
    for (const Index object : std::exchange(store_.destroyed(), {})) store_.release(object);
    return out_.finish();
  }

 private:
  struct Copy {
    Index object = kNoIndex;
    std::uint32_t slot = 0;  // In the clip.
  };

  void show(std::uint32_t slot, RecordedObject& object, Viewer::Sight before, Viewer::Sight sight) override {
    const Layout& layout = object.type().layout;
    OwnedStruct value(layout, object.value());
    redact_struct(layout, value.get(), sight.access);
    Copy& copy = copies_[slot];
    const bool is_new = before.access == FieldAccess::Host;
    if (is_new) copy.object = store_.spawn(object.type(), nullptr);
    assign_recorded(layout, value.get(), store_.value(copy.object));
    if (is_new) {
      store_.commit_spawn(copy.object, now_, clamped_);
      copy.slot = writer_.add(object.id, store_.record(copy.object));
      if (perspective_->player != 0) entered_.push_back(copy.slot);
    } else {
      Changes changes;
      store_.commit_edit(copy.object, now_, false, clamped_, changes);
      if (object.teleported) store_.record(copy.object).head().teleported = now_;
      if (changes.access != FieldAccess::Host) writer_.note_change(copy.slot);
    }
    // These rules make a playback show the object as it is shown here.
    const rep_team team = sight.access == FieldAccess::Team ? kPlayersTeam : 0;
    writer_.set_rules(copy.slot, {sight.owned ? perspective_->player : 0, team, REP_ALL_SPACES});
  }

  void remove(std::uint32_t slot, RecordedObject& object) override {
    const Copy copy = copies_[slot];
    copies_.erase(slot);
    writer_.remove(copy.slot, object.fate == RecordedObject::Fate::Destroyed);
    store_.destroy(copy.object);
  }

  void show(const RecordedMessage& message) override {
    messages_.push_back({message.type, RecordedMessage::Scope::Space, REP_ALL_SPACES, {}, message.body});
    if (perspective_->player != 0) messages_.back().recipients.push_back(perspective_->player);
  }

  void write_player(const RecordedPlayer* given) {
    std::optional<RecordedPlayer> player;
    if (given != nullptr) player = {kPlayersTeam, given->space};
    if (std::exchange(player_, player) != player)
      FrameWriter::write_player(out_, perspective_->player, player ? &*player : nullptr);
  }

  const Perspective* perspective_;
  Store store_;
  FrameWriter writer_;
  Stamp now_ = 1;
  ClampedFields clamped_;
  boost::unordered_flat_map<std::uint32_t, Copy> copies_;  // By the slot in the original.
  std::optional<RecordedPlayer> player_;
  // These are for the frame that is being written.
  std::vector<RecordedMessage> messages_;
  std::vector<std::uint32_t> entered_;
  BitWriter out_;
};

}  // namespace

Buffer make_clip(const std::shared_ptr<Recording>& recording, rep_tick first, rep_tick last,
                 const Perspective& perspective, bool with_schema) {
  RecordingStart start = recording->start();
  RecordingReader reader(recording, start.schema);
  if (!with_schema) start.schema = nullptr;
  start.player = perspective.player;
  start.space = perspective.space;
  Buffer bytes;
  RecordingFileWriter file;
  file.create(bytes, start);

  Viewer viewer(reader.world(), perspective);
  ClipWriter writer(reader.world().type_codecs(), perspective);
  for (rep_tick tick = first; tick <= last; ++tick) {
    fatal_if(tick == first ? reader.seek(tick, perspective.player) : reader.next());
    file.add(tick, tick == first, writer.write_frame(viewer, tick));
  }
  fatal_if(file.close());
  return bytes;
}

}  // namespace replicate::impl
