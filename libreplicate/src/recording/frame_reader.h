// Reads the frames that frame.h describes, and holds the recorded world as of the last of them. Playbacks, clips and
// feeds each have one. The bits are not trusted.
#pragma once

#include <map>
#include <memory>

#include "base/paged_array.h"
#include "codec/value/operations.h"
#include "recording/frame.h"

namespace replicate::impl {

class RecordedObject {
 public:
  enum class Fate : std::uint8_t { Present, Destroyed, OutOfView };

  RecordedObject(rep_id its_id, const RecordedType& type);

  const Type& type() const { return *type_->type_codec->type; }
  // The object's struct. It is worked out when it is asked for, so that a seek passes over frames quickly.
  const void* value();

  rep_id id;
  RecordedRules rules;
  Fate fate = Fate::Present;  // A removed object stays until the next frame, with its last values.
  // These three are for the last frame.
  bool touched = false;
  bool changed = false;
  bool teleported = false;

 private:
  friend class FrameReader;

  bool value_is_stale_ = true;
  std::uint64_t viewed_in_ = 0;  // The watched player's visit in which it entered the view, unless it has left again.
  const RecordedType* type_;
  OwnedStruct value_;
  boost::container::small_vector<Word, 8> words_;
  RecordedMotion motion_;
};

class FrameReader {
 public:
  explicit FrameReader(std::shared_ptr<const Schema> schema);

  // Empties the world, so that a key frame can follow. Of all the players' views, only that of `watched` is kept.
  void restart(rep_connection watched);
  // Reads one frame, or fails `in`. After a failure, only `restart` may be called.
  void read(BitReader& in, rep_tick tick);

  const std::vector<TypeCodec>& type_codecs() const { return type_codecs_; }
  // Every slot in use is below this.
  std::uint32_t extent() const { return extent_; }
  // Returns null for a free slot.
  RecordedObject* find(std::uint32_t slot) const {
    const std::unique_ptr<RecordedObject>* object = objects_.find(slot);
    return object != nullptr ? object->get() : nullptr;
  }
  const std::map<rep_connection, RecordedPlayer>& players() const { return players_; }
  bool is_in_view(const RecordedObject& object) const { return object.viewed_in_ == visit_; }
  // Whether the last frame told of the watched player. Its team may change what it sees of any object.
  bool watched_changed() const { return watched_changed_; }
  // The slots of which the last frame told anything, and its messages. Those point into the frame's bytes.
  const std::vector<std::uint32_t>& touched() const { return touched_; }
  const std::vector<RecordedMessage>& messages() const { return messages_; }

 private:
  void end_frame();
  // Returns the object and lists it as touched, or fails the reader if there is none.
  RecordedObject* touch(BitReader& in, std::uint32_t slot);
  template <class Read>
  void read_list(BitReader& in, Read read_item);
  static void read_variable(BitReader& in, RecordedObject& object, std::uint32_t index);
  static void read_change(BitReader& in, RecordedObject& object, rep_tick tick);
  void read_spawn(BitReader& in, std::uint32_t slot, rep_tick tick);
  void read_message(BitReader& in);
  void read_players(BitReader& in);
  void read_sights(BitReader& in);

  std::shared_ptr<const Schema> schema_;
  std::vector<TypeCodec> type_codecs_;
  std::vector<RecordedType> types_;
  std::array<std::vector<const Type*>, 2> message_types_;  // The effects and the events, by Type::index.
  rep_connection watched_ = 0;
  bool watched_changed_ = false;
  std::uint64_t visit_ = 1;  // It rises when the watched player leaves, which so empties the view at no cost.
  PagedArray<std::unique_ptr<RecordedObject>, 256> objects_;
  std::uint32_t extent_ = 0;
  std::size_t memory_ = 0;  // Of the objects' structs.
  std::map<rep_connection, RecordedPlayer> players_;
  std::vector<std::uint32_t> touched_;
  std::vector<RecordedMessage> messages_;
};

}  // namespace replicate::impl
