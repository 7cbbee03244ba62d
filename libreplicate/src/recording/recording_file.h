// The file of a recording, which is a RecordFile of the records in schemas/recording.fbs. RecordingFileWriter writes
// one. recording_file.cpp also has the functions of Recording that read one.
#pragma once

#include "recording/recording.h"

namespace replicate::impl {

constexpr RecordFormat kRecordingFormat{.noun = "recording",
                                        .signature = "\x89REPREC\r\n\x1a\n",
                                        .magic = "REPREC",
                                        .version = 1,
                                        .too_large = "cannot hold so large a schema"};

class RecordingFileWriter {
 public:
  RecordingFileWriter();

  // Without a schema in `start`, the file has none.
  Error create(const std::string& path, const RecordingStart& start);
  // The same for a file in memory. The bytes must outlive this object.
  void create(Buffer& bytes, const RecordingStart& start);

  // Takes the frame of the next tick, or a key frame. Frames wait for `flush`, so that many share a record.
  void add(rep_tick tick, bool key, Bytes frame);
  // These two return the first error that writing has met.
  Error flush();
  Error close();

 private:
  void write_start(const RecordingStart& start);
  void write_run();

  RecordFile file_;
  FrameRun run_;
  rep_tick last_tick_ = 0;
};

}  // namespace replicate::impl
