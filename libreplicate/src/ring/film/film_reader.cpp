// Implements FilmReader. It holds one record at a time, and decodes one turn from it on each call. A film may come from
// anyone, so every record is verified, and every value is checked before the game sees it.
#include <utility>

#include <fmt/core.h>

#include "base/time.h"
#include "base/utf8.h"
#include "ring/film/film.h"
#include "ring/film/film_fields.h"
#include "ring/film/film_format.h"

namespace replicate::impl::ring {
namespace {

Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* vector) {
  return vector != nullptr ? Bytes(vector->data(), vector->size()) : Bytes();
}

// Removes one LEB128 number from the front of `bytes`. Returns nothing if the number is cut off or too large.
std::optional<std::uint64_t> take_leb128(Bytes& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const std::uint64_t byte = bytes.front();
    bytes = bytes.subspan(1);
    if (shift == 63 && byte > 1) break;
    number |= (byte & 0x7fU) << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

class Reader final : public FilmReader {
 public:
  Error start(const std::string& path, const Type& input) {
    Error error = file_.open(path);
    if (!error) error = read_record();
    if (error.code == REP_INTERRUPTED) error.message += " before its match begins";
    if (error) return error;
    const film::Start* first = record().content_as_Start();
    if (first == nullptr) return file_.damaged("it does not begin with a match");
    if (Error mismatch = take_fields(*first, input)) return mismatch;
    return take_match(*first);
  }

  const Match& match() const override { return match_; }

  bool next(Turn& turn, Error& error) override {
    if (!ending_ && run_.taken == run_.count) ending_ = read_run();
    if (!ending_ && !advance()) ending_ = file_.damaged("it has an impossible input or lacks a hash");
    if (!ending_) {
      turn = turn_;
      return true;
    }
    error = *ending_;
    return false;
  }

 private:
  // What is left of a Turns record.
  struct Run {
    std::uint32_t count = 0;
    std::uint32_t taken = 0;
    Bytes changes = {};
    Bytes hashed = {};  // A bit for each tick that has a hash.
    Bytes hashes = {};
    std::uint64_t position = 0;  // The number of the value that follows the last change applied.
  };

  const film::Record& record() const { return *film::GetRecord(buffer_.data()); }

  Error read_record() {
    if (Error error = file_.read(buffer_)) return error;
    flatbuffers::Verifier verifier(buffer_.data(), buffer_.size());
    return film::VerifyRecordBuffer(verifier) ? Error{} : file_.damaged("a record is malformed");
  }

  Error take_fields(const film::Start& first, const Type& input) {
    if (first.input()->string_view() != input.name) {
      return file_.error(REP_SCHEMA_MISMATCH, fmt::format(R"(is of another game: its input is "{}", not "{}")",
                                                          printable(first.input()->string_view()), input.name));
    }
    const std::string difference = match_fields(*first.fields(), input, variables_);
    if (!difference.empty()) {
      return file_.error(REP_SCHEMA_MISMATCH, fmt::format("has another version of {}: {}", input.name, difference));
    }
    neutral_.resize(input.layout.words);
    for (flatbuffers::uoffset_t i = 0; i < variables_.size(); ++i) {
      if (!set_field(*variables_[i], first.fields()->Get(i)->neutral(), neutral_)) {
        return file_.damaged("its neutral input is impossible");
      }
    }
    return {};
  }

  Error take_match(const film::Start& first) {
    const Bytes settings = bytes_of(first.settings());
    match_ = {first.players(), first.recorder(), first.tick_rate(), first.seed(), {settings.begin(), settings.end()}};
    if (match_.players > kMaxPlayers || match_.me >= match_.players || match_.tick_rate == 0 ||
        match_.tick_rate > kHighestTickRate || settings.size() > REP_MAX_RING_SETTINGS_SIZE) {
      return file_.damaged("its players, tick rate or settings are impossible");
    }
    turn_.present = first_players(match_.players);
    turn_.inputs.assign(match_.players, neutral_);
    return {};
  }

  // Reads the next Turns record. If the film ends here instead, returns how: with an error, or with REP_OK at a proper
  // End.
  std::optional<Error> read_run() {
    if (!run_.changes.empty() || !run_.hashes.empty()) return file_.damaged("a record holds more than its ticks");
    if (Error error = read_record()) {
      if (error.code == REP_INTERRUPTED) error.message += fmt::format(" after tick {}", turn_.tick);
      return error;
    }
    const film::End* end = record().content_as_End();
    if (end != nullptr && end->last_tick() == turn_.tick) {
      return file_.at_end() ? Error{} : file_.damaged("something follows its end");
    }
    const film::Turns* turns = record().content_as_Turns();
    if (turns == nullptr || turns->first_tick() != turn_.tick + 1) {
      return file_.damaged("a record is missing or out of place");
    }
    if (turns->count() == 0 || turns->count() > kMostTicksInRecord || (turns->present() & ~turn_.present) != 0) {
      return file_.damaged("a record has impossible ticks or players");
    }
    for_each_player(turn_.present & ~PlayerSet{turns->present()}, [&](Player gone) { turn_.inputs[gone] = neutral_; });
    turn_.present = turns->present();
    run_ = {.count = turns->count(), .changes = bytes_of(turns->changes()), .hashed = bytes_of(turns->hashed())};
    // The hashes are read as bytes, because the verifier does not check that they are aligned.
    if (const auto* hashes = turns->hashes()) run_.hashes = {hashes->Data(), hashes->size() * sizeof(std::uint64_t)};
    return std::nullopt;
  }

  bool advance() {
    if (!apply_changes() || !take_hash()) return false;
    ++run_.taken;
    ++turn_.tick;
    return true;
  }

  // Applies the changes that belong to the next tick. A record's values are numbered by tick, then by player, then by
  // field. Each change says how many values to skip, and then gives the new value.
  bool apply_changes() {
    const std::uint64_t fields = variables_.size();
    const std::uint64_t next_tick = (run_.taken + 1) * fields * match_.players;
    while (!run_.changes.empty()) {
      Bytes rest = run_.changes;
      const std::optional<std::uint64_t> unchanged = take_leb128(rest);
      const std::optional<std::uint64_t> value = take_leb128(rest);
      if (!unchanged || !value) return false;
      if (*unchanged >= next_tick - run_.position) break;
      const std::uint64_t position = run_.position + *unchanged;
      const auto player = static_cast<Player>(position / fields % match_.players);
      if (!has(turn_.present, player)) return false;
      if (!set_field(*variables_[static_cast<std::size_t>(position % fields)], *value, turn_.inputs[player]))
        return false;
      run_.position = position + 1;
      run_.changes = rest;
    }
    return true;
  }

  bool take_hash() {
    turn_.hash.reset();
    const std::size_t byte = run_.taken / 8;
    if (byte >= run_.hashed.size() || (run_.hashed[byte] >> run_.taken % 8 & 1U) == 0) return true;
    if (run_.hashes.empty()) return false;
    turn_.hash = load<std::uint64_t>(run_.hashes.data());
    run_.hashes = run_.hashes.subspan(sizeof(std::uint64_t));
    return true;
  }

  RecordFile file_{kFilmFormat};
  Buffer buffer_;
  Match match_;
  std::vector<const Variable*> variables_;  // The variable for each of the film's fields.
  Input neutral_;
  Turn turn_;
  Run run_;
  std::optional<Error> ending_;  // Set once there are no more turns.
};

}  // namespace

Error FilmReader::open(const std::string& path, const Type& input, std::unique_ptr<FilmReader>& reader) {
  auto opened = std::make_unique<Reader>();
  if (Error error = opened->start(path, input)) return error;
  reader = std::move(opened);
  return {};
}

}  // namespace replicate::impl::ring
