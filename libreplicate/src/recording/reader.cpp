#include "recording/reader.h"

namespace replicate::impl {

Error RecordingReader::open(const FrameRun& run) {
  if (Error error = recording_->load(run, bytes_)) return error;
  in_ = BitReader(bytes_);
  tick_ = run.first_tick - 1;
  left_ = run.count;
  return {};
}

Error RecordingReader::seek(rep_tick tick, rep_connection watched) {
  frames_.restart(watched);
  Error error = open(recording_->key_before(tick));
  while (!error && tick_ < tick) error = next();
  return error;
}

Error RecordingReader::next() {
  if (left_ == 0) {
    if (Error error = open(*recording_->run_at(tick_ + 1))) return error;
  }
  frames_.read(in_, ++tick_);
  const bool valid = --left_ != 0 ? in_.ok() : in_.at_end();
  return valid ? Error() : recording_->damaged(tick_);
}

}  // namespace replicate::impl
