// A place in a recording, with the recorded world as it was there. It moves forward tick by tick, or to any tick by way
// of the key frame before it.
#pragma once

#include "recording/frame_reader.h"
#include "recording/recording.h"

namespace replicate::impl {

class RecordingReader {
 public:
  // The schema must have the recording's fingerprint.
  RecordingReader(std::shared_ptr<Recording> recording, std::shared_ptr<const Schema> schema)
      : recording_(std::move(recording)), frames_(std::move(schema)) {}

  // Goes to a tick that the recording has. The world's messages are then those of that tick.
  Error seek(rep_tick tick, rep_connection watched);
  // Whether `next` can follow on. It cannot at the last tick, or if the next has been dropped from memory.
  bool has_next() const { return left_ != 0 || recording_->run_at(tick_ + 1) != nullptr; }
  Error next();

  // It is 0 before the first seek.
  rep_tick tick() const { return tick_; }
  const FrameReader& world() const { return frames_; }

 private:
  Error open(const FrameRun& run);

  std::shared_ptr<Recording> recording_;
  FrameReader frames_;
  rep_tick tick_ = 0;
  // The run that is being read, and how many of its frames are left.
  Buffer bytes_;
  BitReader in_{{}};
  std::uint32_t left_ = 0;
};

}  // namespace replicate::impl
