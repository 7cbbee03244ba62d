// Hours of play over bad links, on virtual time. Each round is a busy spell, and then a lull in which every client must
// catch up with the host while packets are still being lost.
#include <numeric>

#include <fmt/core.h>
#include <replicate/host.h>

#include "cli/command_line.h"
#include "sim/soak/heap.h"
#include "sim/soak/player.h"
#include "support/memory_transport.h"

namespace soak {
namespace {

namespace cli = replicate::cli;

constexpr const char* kProgram = "replicate-soak";
constexpr const char* kUsage = R"(Usage: replicate-soak [OPTIONS]

Plays on virtual time while clients join, leave, are kicked and are cut off.
Exits with 1 if anything is lost, repeated or out of order, if replicas stay wrong, or if memory grows.)";

constexpr rep::Time kBusySpell = 2min;
constexpr rep::Time kLongestLull = 3min;

struct Options {
  double hours = 6;
  std::optional<std::uint64_t> clients;
  std::optional<std::uint64_t> seed;
  double loss = 0.25;
  double duplicates = 0.25;
};

class Soak {
 public:
  Soak(const Options& options, std::uint32_t clients, Random random)
      // Connections that have been given up keep their places until the host notices.
      : host_(net::schema(),
              {.tick_rate = kTickRate, .max_connections = 4 * clients, .timeout = kTimeout, .grace = kGrace}),
        game_(host_.world(), random.bits(), totals_) {
    const rep::Endpoint wire = support::make_memory_transport();
    const rep::SecretKey key = rep::generate_key();
    require(!host_.listen(rep::encrypted(wire, {.key = key})), "the host cannot listen");
    for (std::uint32_t i = 0; i < clients; ++i) {
      const bool encrypts = i % 2 == 0;
      const Player::Setup setup{encrypts ? wire : host_.local(),
                                encrypts ? std::optional(rep::public_key(key)) : std::nullopt,
                                i % 8 < 6 ? rep::Encoding::Packed : rep::Encoding::Tables,
                                i % 8 == 4 || i % 8 == 7 ? 1U : 2U,
                                {.latency = 10ms * (1 + random.below(10)),
                                 .jitter = 120ms,
                                 .loss = options.loss,
                                 .duplicates = options.duplicates},
                                random.bits()};
      players_.emplace_back(setup, game_, totals_);
    }
  }

  rep::Time now() const { return clock_.now(); }

  void play_round() {
    run(kBusySpell, true);
    std::vector<const Player*> behind;
    behind.reserve(players_.size());
    for (const Player& player : players_) behind.push_back(&player);
    for (const rep::Time deadline = now() + kLongestLull; !behind.empty();) {
      if (now() >= deadline)
        throw std::runtime_error(fmt::format("a client never caught up: {}", behind[0]->outstanding()));
      run(1s, false);
      std::erase_if(behind, [](const Player* player) { return player->outstanding() == nullptr; });
    }
  }

  void report() const {
    const rep::HostStats stats = host_.stats();
    fmt::print("{} joins and {} that found no answer, {} leaves, {} kicks\n", stats.joined, totals_.failed_joins,
               totals_.leaves, totals_.kicks);
    fmt::print("{} partitions within the grace period and {} beyond it, {} corrupted reliable packets, {} resumes\n",
               totals_.short_partitions, totals_.long_partitions, totals_.corruptions, stats.resumed);
    fmt::print("{} events and {} commands exactly once and in order, {} effects and {} requests at most once\n",
               totals_.events, totals_.commands, totals_.effects, totals_.requests);
    fmt::print("{} updates of moving objects, each with exactly the host's values\n", totals_.updates);
    fmt::print("{} times a client was compared with the host and had everything\n", totals_.audits);
    require(totals_.audits != 0 && totals_.updates != 0, "no client ever played");
  }

 private:
  void run(rep::Time length, bool busy) {
    for (const rep::Time end = now() + length; now() < end;) {
      host_.receive(clock_.advance(kTick));
      for ([[maybe_unused]] const rep::Step step : host_.steps()) game_.step(busy);
      host_.flush();
      for (Player& player : players_) player.run_frame(now(), busy);
    }
  }

  Totals totals_;
  rep::VirtualClock clock_;
  rep::Host host_;
  Game game_;
  std::deque<Player> players_;
};

// The first quarter is for buffers and pools to reach their sizes.
void check_heap(const std::vector<double>& samples) {
  constexpr std::size_t kLeastSamples = 8;
  const auto quarter = static_cast<std::ptrdiff_t>(samples.size() / 4);
  if (samples.size() < 4 * kLeastSamples || samples.front() == 0) {
    fmt::print("memory is not judged: that takes about 2 hours, and glibc's allocator\n");
    return;
  }
  const auto mean_from = [&](auto first) {
    return std::accumulate(first, first + quarter, 0.0) / static_cast<double>(quarter);
  };
  const double early = mean_from(samples.begin() + quarter);
  const double late = mean_from(samples.end() - quarter);
  fmt::print("live heap: {:.0f} kB in the second quarter and {:.0f} kB in the last\n", early / 1000, late / 1000);
  require(late <= 1.05 * early, "memory grew by more than 5%");
}

int run(cli::Arguments arguments) {
  Options options;
  cli::CommandLine line(kProgram, kUsage);
  line.number({"hours", "H", "virtual time to play (default: 6)"}, options.hours, 0.01, 1000);
  line.count({"clients", "N", "half encrypt, a quarter use tables, and a quarter wire level 1 (default: 32)"},
             options.clients, 1, 1000);
  line.count({"seed", "N", "the same seed gives the same run (default: 1)"}, options.seed, 0, UINT64_MAX);
  line.number({"loss", "P", "the share of packets lost each way (default: 0.25)"}, options.loss, 0, 0.3);
  line.number({"duplicates", "P", "the share that arrive twice (default: 0.25)"}, options.duplicates, 0, 1);
  if (!line.parse(arguments)) return cli::kSuccess;

  Soak soak(options, static_cast<std::uint32_t>(options.clients.value_or(32)), Random(options.seed.value_or(1)));
  const auto hours = [&] { return cli::in_seconds(soak.now()) / 3600; };
  std::vector<double> heap;
  heap.reserve(static_cast<std::size_t>(options.hours * (1h / kBusySpell)) + 1);
  try {
    for (int told = 0; hours() < options.hours;) {
      soak.play_round();
      heap.push_back(static_cast<double>(live_heap_bytes()));
      if (hours() >= told + 1) fmt::print(stderr, "hour {}: {:.0f} kB live\n", ++told, heap.back() / 1000);
    }
  } catch (const std::exception& failure) {
    throw std::runtime_error(fmt::format("after {:.2f} s: {}", cli::in_seconds(soak.now()), failure.what()));
  }
  fmt::print("{:.2f} hours in {} rounds\n", hours(), heap.size());
  soak.report();
  check_heap(heap);
  return cli::kSuccess;
}

}  // namespace
}  // namespace soak

int main(int argc, char** argv) { return replicate::cli::run_program(soak::kProgram, argc, argv, soak::run); }
