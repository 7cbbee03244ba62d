// The `recording` fuzz target. It opens each input as a recording, both as it comes and with its checksums put right,
// and plays it with seeks and in several views. The client has the recording's own schema, or for one without a schema
// the tests' and then a later one. A clip may come from any host, so all that a client is shown must be valid.
#include <map>
#include <string>

#include <replicate/client.h>
#include <replicate/recording.h>

#include "fuzz/record_checks.h"
#include "fuzz/target.h"
#include "fuzz/validity.h"
#include "recording/recording_file.h"

namespace fuzz {
namespace {

constexpr const char* kVillageSchema = FUZZ_SOURCE_DIR "/../sim/recording/village.fbs";
constexpr const char* kSampleRecording = FUZZ_SOURCE_DIR "/../sim/recording/version1.recording";

// In the later schema, objects and messages have more fields, so their structs differ.
rep::Schema village_schema(bool later) {
  std::string text(as_text(read_file(kVillageSchema)));
  for (const std::string_view last : {"worth: uint (audience: \"owner\");", "size: ubyte;", "about: ulong (ref);"}) {
    if (later) text.insert(text.find(last) + last.size(), " added: [string];");
  }
  rep::Schema schema;
  rep::Error error = schema.parse(text);
  if (later && !error) error = schema.accept(village_schema(false));
  require(!error, "a schema of the recording target does not load", error.message());
  return schema;
}

class Showing {
 public:
  Showing(rep::Playback& playback, const rep::Schema& schema, const Validator& validator)
      : playback_(playback), validator_(validator), client_(schema, {.log = checking_log()}) {}

  void run() {
    const rep::PlaybackStatus status = playback_.status();
    require(status.first_tick <= status.last_tick, "a recording ends before it begins");
    client_.connect(playback_.endpoint());
    playback_.view(rep::all_spaces);
    playback_.seek(0);
    play();
    const std::vector<rep::Connection> players = playback_.players();
    if (!players.empty()) playback_.view(players.back());
    playback_.seek(status.first_tick + (status.last_tick - status.first_tick) / 3);
    play();
    playback_.view(rep::Space{});
    playback_.seek(status.last_tick);
    frame({});
  }

 private:
  void play() {
    for (const int milliseconds : {0, 20, 50, 250, 60'000}) frame(std::chrono::milliseconds(milliseconds));
  }

  void frame(rep::Time elapsed) {
    client_.receive(now_ += elapsed);
    for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) on(notice);
    for (const auto& [id, type] : appeared_) {
      for (const rep_timeline timeline : {REP_TIMELINE_LATEST, REP_TIMELINE_SHOWN}) {
        if (const void* value = rep_client_find(client_.handle(), timeline, id, type)) validator_.check(type, value);
      }
    }
    client_.flush();
  }

  void on(const rep_client_notice& notice) {
    check_printable(rep::detail::view(notice.reason), "a reason for disconnecting");
    if (notice.value != nullptr) validator_.check(notice.type, notice.value);
    if (notice.kind == REP_CLIENT_NOTICE_APPEARED)
      require(appeared_.emplace(notice.id, notice.type).second, "an object appeared twice");
    if (notice.kind == REP_CLIENT_NOTICE_CHANGED || notice.kind == REP_CLIENT_NOTICE_VANISHED) {
      require(appeared_.contains(notice.id) && appeared_[notice.id] == notice.type, "an object had not appeared");
      if (notice.kind == REP_CLIENT_NOTICE_VANISHED) appeared_.erase(notice.id);
    }
  }

  rep::Playback& playback_;
  const Validator& validator_;
  rep::Client client_;
  std::map<rep_id, rep_type> appeared_;
  rep::Time now_{};
};

void check_recording(Bytes input) {
  static const rep::Schema own = village_schema(false);
  static const rep::Schema later = village_schema(true);
  static const Validator own_validator(own);
  static const Validator later_validator(later);
  rep::Playback playback;
  if (const rep::Error error = playback.open(input)) return check_printable(error.message(), "an error");
  check_printable(playback.status().warning, "a warning");
  if (const rep::Schema schema = playback.schema()) return Showing(playback, schema, Validator(schema)).run();
  Showing(playback, own, own_validator).run();
  Showing(playback, later, later_validator).run();
}

void run_recording(Bytes input) {
  const Buffer repaired = with_right_checks(input, replicate::impl::kRecordingFormat.signature.size());
  check_recording(repaired);
  if (!std::ranges::equal(input, repaired)) check_recording(input);
}

// Each seed has a key frame of the sample and the run that follows it. Most lack the schema, so that they are small
// and their changes reach the frames.
std::vector<Buffer> recording_seeds() {
  namespace impl = replicate::impl;
  std::unique_ptr<impl::Recording> sample;
  require(!impl::Recording::open(kSampleRecording, sample), "the sample recording does not open");
  const auto excerpt = [&](rep_tick tick, bool with_schema) {
    impl::RecordingStart start = sample->start();
    if (!with_schema) start.schema.reset();
    Buffer file;
    impl::RecordingFileWriter writer;
    writer.create(file, start);
    const impl::FrameRun& key = sample->key_before(tick);
    for (const impl::FrameRun* run : {&key, sample->run_at(key.first_tick + 1)}) {
      Buffer frames;
      require(!sample->load(*run, frames), "the sample recording does not load");
      // A run is its frames one after another, so the first can stand for them all.
      for (std::uint32_t i = 0; i < run->count; ++i)
        writer.add(run->first_tick + i, run->key, i == 0 ? frames : Bytes());
    }
    static_cast<void>(writer.close());
    return file;
  };
  return {excerpt(0, false), excerpt(sample->last_tick(), false), excerpt(0, true)};
}

}  // namespace

Target recording_target() { return {"recording", run_recording, recording_seeds}; }

}  // namespace fuzz
