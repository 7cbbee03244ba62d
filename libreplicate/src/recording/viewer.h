// Picks out of a recorded world what one perspective shows, frame by frame. A playback passes that on to a client, and
// a clip records it anew.
#pragma once

#include <functional>

#include <boost/unordered/unordered_flat_set.hpp>

#include "recording/frame_reader.h"

namespace replicate::impl {

// c/recording.h describes these as the options of a clip.
struct Perspective {
  rep_connection player = 0;
  rep_space space = 0;
  bool with_private = true;
  std::function<bool(rep_type, rep_id)> allow = {};
};

class Viewer {
 public:
  // How an object is shown.
  struct Sight {
    bool operator==(const Sight&) const = default;

    FieldAccess access = FieldAccess::Host;  // The fields that are shown. Host stands for an object that is not.
    bool owned = false;
  };

  class Target {
   public:
    virtual ~Target() = default;
    // The object has appeared, has changed, or is shown in another way. `before` says how it was shown.
    virtual void show(std::uint32_t slot, RecordedObject& object, Sight before, Sight sight) = 0;
    virtual void remove(std::uint32_t slot, RecordedObject& object) = 0;
    virtual void show(const RecordedMessage& message) = 0;
  };

  // The reader must watch the perspective's player.
  Viewer(const FrameReader& world, Perspective perspective) : world_(&world), perspective_(std::move(perspective)) {}

  // The first call shows the whole world, and each later one what the reader's last frame changed. Returns how many
  // slots it has looked at.
  std::size_t show_frame(Target& target);

  // Null unless the perspective's player is there in the reader's last frame.
  const RecordedPlayer* player() const;
  // The space that the player is in or last was in, or else the perspective's.
  rep_space space() const {
    const RecordedPlayer* present = player();
    return present != nullptr ? present->space : player_.space;
  }

 private:
  bool is_in_space(std::uint64_t space) const;
  Sight sight_of(const RecordedObject& object) const;
  bool shows(const RecordedMessage& message) const;
  void show_object(std::uint32_t slot, RecordedObject& object, Target& target);

  const FrameReader* world_;
  Perspective perspective_;
  bool started_ = false;
  RecordedPlayer player_{0, perspective_.space};  // As it last was.
  std::vector<Sight> sights_;                     // By slot.
  boost::unordered_flat_set<rep_id> shown_;
  std::vector<std::uint32_t> leaving_;  // Scratch.
};

}  // namespace replicate::impl
