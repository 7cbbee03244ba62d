// The `film` fuzz target. It plays each input as a film, both as it comes and with its checksums put right.
#include <unistd.h>

#include <fstream>
#include <string>

#include "fuzz/record_checks.h"
#include "fuzz/target.h"
#include "fuzz/validity.h"
#include "ring/film/film.h"
#include "ring/film/film_format.h"

namespace fuzz {
namespace {

namespace ring = replicate::impl::ring;

constexpr const char* kFilmSchema = FUZZ_SOURCE_DIR "/../sim/film/pad.fbs";
constexpr const char* kSampleFilm = FUZZ_SOURCE_DIR "/../sim/film/version1.film";

class FilmChecker {
 public:
  void check(Bytes film) const {
    std::ofstream(path_, std::ios::binary) << as_text(film);
    std::unique_ptr<ring::FilmReader> reader;
    rep_error error = ring::FilmReader::open(path_, input_, reader);
    std::filesystem::remove(path_);
    if (!error) check_turns(*reader, error);
    require(!error || error.message.find(path_) != std::string::npos, "an error does not name the film");
    check_printable(error.message, "an error");
  }

 private:
  static rep::Schema load_schema() {
    rep::Schema schema;
    require(!schema.load({kFilmSchema}), "the film's schema does not load");
    return schema;
  }

  void check_turns(ring::FilmReader& reader, rep_error& error) const {
    const ring::Match& match = reader.match();
    require(match.me < match.players && match.players <= ring::kMaxPlayers && match.tick_rate > 0, "a bad match");
    ring::Turn last{0, ring::first_players(match.players), std::vector<ring::Input>(match.players), {}};
    for (ring::Turn turn; reader.next(turn, error); std::swap(last, turn)) {
      require(turn.tick == last.tick + 1, "a tick is out of order");
      require((turn.present & ~last.present) == 0 && turn.inputs.size() == match.players, "a player has appeared");
      for (ring::Player player = 0; player < match.players; ++player) {
        if (turn.inputs[player] != last.inputs[player]) check_input(turn.inputs[player]);
      }
    }
  }

  void check_input(const ring::Input& wire) const {
    require(wire.size() == input_.layout.words, "an input has the wrong size");
    Buffer value(input_.layout.size);
    for (const auto& variable : input_.layout.variables) dequantise(variable, wire.data(), value.data());
    validator_.check(input_.key, value.data());
  }

  const rep::Schema schema_ = load_schema();
  const Validator validator_{schema_};
  const replicate::impl::Type& input_ = *schema_.handle()->model->inputs.front();
  const std::string path_ = std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()) + ".film");
};

void run_film(Bytes input) {
  static const FilmChecker checker;
  const Buffer repaired = with_right_checks(input, ring::kFilmFormat.signature.size());
  checker.check(repaired);
  if (!std::ranges::equal(input, repaired)) checker.check(input);
}

std::vector<Buffer> film_seeds() { return {read_file(kSampleFilm)}; }

}  // namespace

Target film_target() { return {"film", run_film, film_seeds}; }

}  // namespace fuzz
