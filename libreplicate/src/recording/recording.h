// A recording as its readers see it: an index of its key frames and of the runs of frames between them. The frames are
// either in a file, which is read as they are needed, or in memory, where a Recorder adds new ones and drops the
// oldest.
#pragma once

#include <deque>
#include <memory>

#include <replicate/c/world.h>

#include "schema/model.h"
#include "storage/record_file.h"

namespace replicate::impl {

// schemas/recording.fbs describes these as the tables Start and Frames.
struct RecordingStart {
  std::shared_ptr<const Schema> schema;
  std::uint64_t fingerprint = 0;
  std::uint32_t tick_rate = 0;
  bool y_is_up = false;
  rep_connection player = 0;
  rep_space space = 0;
};

struct FrameRun {
  rep_tick last_tick() const { return first_tick + count - 1; }

  bool key = false;
  rep_tick first_tick = 0;
  std::uint32_t count = 0;
  std::uint64_t offset = 0;  // Of its first record, if it is in a file.
  Buffer bytes = {};         // Otherwise.
};

class Recording {
 public:
  explicit Recording(RecordingStart start) : start_(std::move(start)) {}
  // These two check every record of a file, and index those that are whole. They are in recording_file.cpp.
  static Error open(const std::string& path, std::unique_ptr<Recording>& recording);
  static Error open(Bytes bytes, std::unique_ptr<Recording>& recording);

  const RecordingStart& start() const { return start_; }
  bool empty() const { return keys_.empty(); }
  // The rest need a recording that is not empty.
  rep_tick first_tick() const { return keys_.front().first_tick; }
  rep_tick last_tick() const { return (runs_.empty() ? keys_ : runs_).back().last_tick(); }
  // Says what is wrong with the file after the last tick, or is empty.
  const std::string& warning() const { return warning_; }

  // The last key frame before this tick, or else the first.
  const FrameRun& key_before(rep_tick tick) const;
  // The run that begins with this tick, or null.
  const FrameRun* run_at(rep_tick tick) const;
  // Copies the run's frames.
  Error load(const FrameRun& run, Buffer& bytes);
  // An error for frames that make no sense.
  Error damaged(rep_tick tick) const;

  // The run must follow on from the last.
  void add(FrameRun run) { (run.key ? keys_ : runs_).push_back(std::move(run)); }
  // Drops what is not needed in order to reach this tick and those after it.
  void forget_before(rep_tick tick);

  bool closed = false;  // Its recorder will add no more.

 private:
  Recording();
  Error index_file();
  Error read_start();
  Error read_run(FrameRun& run, Buffer& bytes, bool& ended);

  RecordingStart start_;
  Buffer file_bytes_;  // Those of a file in memory.
  std::unique_ptr<RecordFile> file_;
  std::deque<FrameRun> keys_;
  std::deque<FrameRun> runs_;
  std::string warning_;
};

}  // namespace replicate::impl
