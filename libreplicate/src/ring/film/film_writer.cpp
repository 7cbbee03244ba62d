// Implements FilmWriter. It collects consecutive ticks into a Turns record, and stores only the values that differ from
// the tick before. A record ends when it is full, when a player leaves, or at a flush. schemas/film.fbs gives the
// layout.
#include <utility>

#include "ring/film/film.h"
#include "ring/film/film_fields.h"
#include "ring/film/film_format.h"

namespace replicate::impl::ring {
namespace {

// A record is ended once its changes take this many bytes.
constexpr std::size_t kEnoughChanges = 65536;

void put_leb128(Buffer& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) bytes.push_back(static_cast<std::uint8_t>(number | 0x80U));
  bytes.push_back(static_cast<std::uint8_t>(number));
}

template <class T>
const std::vector<T>* unless_empty(const std::vector<T>& items) {
  return items.empty() ? nullptr : &items;
}

class Writer final : public FilmWriter {
 public:
  Writer(RecordFile file, const Type& input) : file_(std::move(file)), input_(input) {}

  void begin(const Match& match) override {
    previous_.assign(match.players, default_words(input_.layout));
    const auto name = builder_.CreateString(input_.name);
    const auto fields = describe_fields(builder_, input_);
    const auto settings = builder_.CreateVector(match.settings);
    write(film::CreateStart(builder_, name, fields, static_cast<std::uint8_t>(match.players),
                            static_cast<std::uint8_t>(match.me), static_cast<std::uint16_t>(match.tick_rate),
                            match.seed, settings));
  }

  void add(const Turn& turn) override {
    if (turn.present != run_.present) write_run();
    run_.present = turn.present;
    for (Player player = 0; player < previous_.size(); ++player) {
      if (has(turn.present, player)) {
        add_changes(previous_[player], turn.inputs[player]);
      } else {
        run_.unchanged += input_.layout.variables.size();
      }
    }
    if (turn.hash) {
      run_.hashed.resize(run_.count / 8U + 1);
      run_.hashed.back() |= static_cast<std::uint8_t>(1U << run_.count % 8U);
      run_.hashes.push_back(*turn.hash);
    }
    if (++run_.count == kMostTicksInRecord || run_.changes.size() >= kEnoughChanges) write_run();
  }

  Error flush() override {
    write_run();
    return file_.flush();
  }

  Error close() override {
    write_run();
    if (!previous_.empty()) write(film::CreateEnd(builder_, written_));
    previous_.clear();
    return file_.flush();
  }

 private:
  // The ticks that are not in a record yet.
  struct Run {
    std::uint16_t count = 0;
    PlayerSet present = 0;
    Buffer changes;
    std::uint64_t unchanged = 0;  // The number of values since the last change.
    Buffer hashed;                // A bit for each tick that has a hash.
    std::vector<std::uint64_t> hashes;
  };

  void add_changes(Input& before, const Input& now) {
    for (const Variable& variable : input_.layout.variables) {
      const std::uint64_t value = get_field(variable, now);
      if (value == get_field(variable, before)) {
        ++run_.unchanged;
      } else {
        put_leb128(run_.changes, std::exchange(run_.unchanged, 0));
        put_leb128(run_.changes, value);
      }
    }
    before = now;
  }

  void write_run() {
    if (run_.count == 0) return;
    write(film::CreateTurnsDirect(builder_, written_ + 1, run_.count, static_cast<std::uint8_t>(run_.present),
                                  unless_empty(run_.changes), unless_empty(run_.hashed), unless_empty(run_.hashes)));
    written_ += run_.count;
    run_ = {};
  }

  template <class Content>
  void write(flatbuffers::Offset<Content> content) {
    builder_.Finish(film::CreateRecord(builder_, film::ContentTraits<Content>::enum_value, content.Union()));
    file_.write({builder_.GetBufferPointer(), builder_.GetSize()});
    builder_.Clear();
  }

  RecordFile file_;
  const Type& input_;
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Input> previous_;  // Each player's last input. Empty before `begin` and after `close`.
  rep_tick written_ = 0;         // The last tick that is in a record.
  Run run_;
};

}  // namespace

Error FilmWriter::open(const std::string& path, const Type& input, std::unique_ptr<FilmWriter>& writer) {
  RecordFile file(kFilmFormat);
  if (Error error = file.create(path)) return error;
  writer = std::make_unique<Writer>(std::move(file), input);
  return {};
}

}  // namespace replicate::impl::ring
