#include "recording/recording_file.h"

#include <fmt/core.h>
#include <recording_generated.h>

#include "base/time.h"
#include "base/utf8.h"
#include "schema/load_binary.h"

namespace replicate::impl {
namespace {

// A run is ended once its frames take this many bytes, and a longer frame is cut into records of that size.
constexpr std::size_t kMostRunBytes = std::size_t{1} << 20U;
// A client's clocks hold ticks in doubles, which must stay exact.
constexpr rep_tick kHighestTick = rep_tick{1} << 52U;

template <class Content>
void write_record(RecordFile& file, flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Content> content) {
  builder.Finish(recording::CreateRecord(builder, recording::ContentTraits<Content>::enum_value, content.Union()));
  file.write({builder.GetBufferPointer(), builder.GetSize()});
}

// `record` points into `bytes`.
Error read_record(RecordFile& file, Buffer& bytes, const recording::Record*& record) {
  if (Error error = file.read(bytes)) return error;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!recording::VerifyRecordBuffer(verifier)) return file.damaged("a record is not a valid FlatBuffer");
  record = recording::GetRecord(bytes.data());
  return {};
}

Bytes bytes_in(const flatbuffers::Vector<std::uint8_t>* vector) {
  return vector != nullptr ? Bytes(vector->data(), vector->size()) : Bytes();
}

}  // namespace

RecordingFileWriter::RecordingFileWriter() : file_(kRecordingFormat) {}

Error RecordingFileWriter::create(const std::string& path, const RecordingStart& start) {
  if (Error error = file_.create(path)) return error;
  write_start(start);
  return file_.flush();
}

void RecordingFileWriter::create(Buffer& bytes, const RecordingStart& start) {
  file_.create(bytes);
  write_start(start);
}

void RecordingFileWriter::write_start(const RecordingStart& start) {
  flatbuffers::FlatBufferBuilder builder;
  write_record(file_, builder,
               recording::CreateStartDirect(builder, start.schema ? &start.schema->binary : nullptr, start.fingerprint,
                                            static_cast<std::uint16_t>(start.tick_rate), start.y_is_up, start.player,
                                            start.space));
}

void RecordingFileWriter::add(rep_tick tick, bool key, Bytes frame) {
  if (key) write_run();
  if (run_.count++ == 0) run_.first_tick = tick;
  run_.key = key;
  run_.bytes.insert(run_.bytes.end(), frame.begin(), frame.end());
  last_tick_ = tick;
  if (key || run_.bytes.size() >= kMostRunBytes) write_run();
}

void RecordingFileWriter::write_run() {
  for (Bytes rest = run_.bytes; !rest.empty();) {
    const Bytes part = rest.first(std::min(rest.size(), kMostRunBytes));
    rest = rest.subspan(part.size());
    flatbuffers::FlatBufferBuilder builder(part.size() + 128);
    const auto bytes = builder.CreateVector(part.data(), part.size());
    write_record(file_, builder,
                 recording::CreateFrames(builder, run_.key, run_.first_tick, run_.count, bytes, !rest.empty()));
  }
  run_.count = 0;
  run_.bytes.clear();
}

Error RecordingFileWriter::flush() {
  write_run();
  return file_.flush();
}

Error RecordingFileWriter::close() {
  write_run();
  flatbuffers::FlatBufferBuilder builder;
  write_record(file_, builder, recording::CreateEnd(builder, last_tick_));
  return file_.flush();
}

Recording::Recording() : file_(std::make_unique<RecordFile>(kRecordingFormat)) {}

Error Recording::open(const std::string& path, std::unique_ptr<Recording>& recording) {
  recording.reset(new Recording());
  if (Error error = recording->file_->open(path)) return error;
  return recording->index_file();
}

Error Recording::open(Bytes bytes, std::unique_ptr<Recording>& recording) {
  recording.reset(new Recording());
  recording->file_bytes_.assign(bytes.begin(), bytes.end());
  if (Error error = recording->file_->open(Bytes(recording->file_bytes_))) return error;
  return recording->index_file();
}

Error Recording::read_start() {
  Buffer bytes;
  const recording::Record* record = nullptr;
  if (Error error = read_record(*file_, bytes, record)) return error;
  const recording::Start* start = record->content_as_Start();
  if (start == nullptr || start->tick_rate() == 0 || start->tick_rate() > kHighestTickRate)
    return file_->damaged("it has no valid start");
  start_ = {nullptr, start->fingerprint(), start->tick_rate(), start->y_is_up(), start->player(), start->space()};
  if (start->schema() == nullptr) return {};
  LoadedSchema loaded = load_schema_binary(bytes_in(start->schema()));
  if (loaded.error) return file_->damaged("its schema cannot be loaded: " + printable(loaded.error.message));
  if (loaded.model->fingerprint != start_.fingerprint) return file_->damaged("its schema has another fingerprint");
  start_.schema = std::move(loaded.model);
  return {};
}

// Reads the records of one run, or sets `ended` at the End record.
Error Recording::read_run(FrameRun& run, Buffer& bytes, bool& ended) {
  run.offset = file_->offset();
  bytes.clear();
  Buffer record_bytes;
  for (bool more = true; more;) {
    const recording::Record* record = nullptr;
    if (Error error = read_record(*file_, record_bytes, record)) return error;
    const recording::End* end = record->content_as_End();
    ended = end != nullptr && bytes.empty() && (empty() || end->last_tick() == last_tick());
    if (ended) return {};
    const recording::Frames* frames = record->content_as_Frames();
    if (frames == nullptr) return file_->damaged("a record is out of place");
    run = {frames->key(), frames->first_tick(), frames->count(), run.offset};
    const Bytes part = bytes_in(frames->bytes());
    bytes.insert(bytes.end(), part.begin(), part.end());
    more = frames->continued();
  }
  return {};
}

Error Recording::index_file() {
  if (Error error = read_start()) return error;
  Error error;
  Buffer bytes;
  for (bool ended = false; !error;) {
    FrameRun run;
    error = read_run(run, bytes, ended);
    if (error || ended) break;
    const bool follows = empty() ? run.key && run.first_tick != 0 && run.first_tick < kHighestTick
                                 : run.first_tick == last_tick() + (run.key ? 0 : 1);
    if (follows && run.count != 0 && run.count <= (run.key ? 1 : bytes.size())) {
      add(std::move(run));
    } else {
      error = file_->damaged("its ticks do not follow each other");
    }
  }
  if (!error && !file_->at_end()) error = file_->damaged("something follows its end");
  if (empty()) return error ? std::move(error) : file_->error(REP_INVALID, "has no ticks");
  if (error.code == REP_SYSTEM) return error;
  if (error) warning_ = fmt::format("{}; it plays up to tick {}", error.message, last_tick());
  return {};
}

Error Recording::load(const FrameRun& run, Buffer& bytes) {
  if (!file_) {
    bytes = run.bytes;
    return {};
  }
  if (Error error = file_->seek(run.offset)) return error;
  FrameRun found;
  bool ended = false;
  if (Error error = read_run(found, bytes, ended)) return error;
  const bool same = !ended && found.key == run.key && found.first_tick == run.first_tick && found.count == run.count;
  return same ? Error() : file_->error(REP_INVALID, "has changed since it was opened");
}

}  // namespace replicate::impl
