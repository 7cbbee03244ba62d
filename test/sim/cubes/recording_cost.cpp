// Records a match of Cubes among replicate-client's bots, on virtual time, and then seeks in it at random. It prints
// the size of the file, the time to open it, the time of a seek, and on request what kill-cams take.
#include <algorithm>
#include <ctime>
#include <deque>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <replicate/host.h>
#include <replicate/simulator.h>
#include <replicate/virtual_clock.h>

#include "cli/command_line.h"
#include "client/bot.h"
#include "game.h"
#include "replay.h"

namespace cubes {
namespace {

namespace cli = rep::cli;
using namespace std::chrono_literals;

constexpr const char* kProgram = "cubes_recording_cost";
constexpr const char* kUsage = R"(Usage: cubes_recording_cost FILE [OPTIONS]

Records a match of Cubes among bots to FILE, on virtual time, and measures seeks in it.)";
constexpr rep::Time kTick = rep::Time(1s) / Game::config.tick_rate;

void check(const rep::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

double cpu_ms_since(std::clock_t start) { return static_cast<double>(std::clock() - start) * 1000 / CLOCKS_PER_SEC; }

void print_spread(const char* what, std::vector<double> samples, const char* unit) {
  if (samples.empty()) return;
  std::ranges::sort(samples);
  fmt::print("{}: median {:.1f} {}, worst {:.1f} {}, of {}\n", what, samples[samples.size() / 2], unit, samples.back(),
             unit, samples.size());
}

struct KillCamFigures {
  std::vector<double> kilobytes;
  std::vector<double> waits;
};

// A bot. If it is given figures to add to, it asks for a kill-cam as soon as it hears of its death, as the window does.
class Contestant {
 public:
  Contestant(const rep::client::SchemaIndex& index, const rep::Endpoint& host, std::uint64_t number)
      : bot_(index, client_, number) {
    client_.connect(host, net::Hello{.name = "Bot " + std::to_string(number)});
  }

  void frame(rep::Time now, KillCamFigures* figures) {
    client_.receive(now);
    for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) {
      bot_.on(notice);
      if (notice.kind == REP_CLIENT_NOTICE_MESSAGE && figures != nullptr) on_message(notice, now, *figures);
    }
    for (const rep::Step step : client_.steps()) bot_.step(step);
    client_.flush();
  }

 private:
  void on_message(const rep_client_notice& notice, rep::Time now, KillCamFigures& figures) {
    if (notice.type == rep::Traits<net::Died>::type) {
      const rep::Id<net::Player> victim = static_cast<const net::Died*>(notice.value)->victim;
      if (!client_.owns(victim)) return;
      client_.send(net::AskKillCam{.controller = client_.latest(victim)->controller, .victim = victim.bits});
      died_at_ = now;
    } else if (notice.type == rep::Traits<net::KillCam>::type) {
      figures.kilobytes.push_back(static_cast<double>(static_cast<const net::KillCam*>(notice.value)->clip.size()) /
                                  1000);
      figures.waits.push_back(cli::in_ms(now - died_at_));
    }
  }

  rep::Client client_{net::schema()};
  rep::client::Bot bot_;
  rep::Time died_at_{};
};

void record(const std::string& path, rep::Time length, std::uint64_t bots, const rep::LinkConditions& conditions,
            bool kill_cams) {
  rep::Host host(net::schema(), Game::config);
  Game game(host.world());
  rep::Recorder recorder;
  check(recorder.start(host.world(), {.path = path}));
  const rep::client::SchemaIndex index(net::schema());
  rep::SimulatedLink link(conditions, 1);
  std::deque<Contestant> contestants;
  for (std::uint64_t number = 1; number <= bots; ++number)
    contestants.emplace_back(index, link.to(host.local()), number);

  KillCamFigures figures;
  std::vector<double> steps;
  for (rep::VirtualClock clock; host.stats().ticks < static_cast<std::uint64_t>(length / kTick);) {
    host.receive(clock.advance(kTick));
    const std::clock_t start = std::clock();
    for (const rep::Step step : host.steps()) game.step(step);
    steps.push_back(cpu_ms_since(start));
    host.flush();
    for (Contestant& contestant : contestants) contestant.frame(clock.now(), kill_cams ? &figures : nullptr);
  }
  check(recorder.close());
  fmt::print("{} ticks, which end with {} connections, {} players and {} objects\n", host.stats().ticks,
             host.stats().connections, host.world().count<net::Player>(), host.stats().objects);
  print_spread("A step with its recording and any clip, in CPU time", steps, "ms");
  print_spread("A kill-cam's clip", figures.kilobytes, "kB");
  print_spread("From hearing of a death to having its clip", figures.waits, "ms");
}

// A seek lasts until the client has received, its notices have been handled, and Cubes has the level of that tick.
void seek(const std::string& path, std::uint64_t count) {
  rep::Playback playback;
  const rep::Time opening = cli::now();
  check(playback.open(path));
  fmt::print("The file has {:.1f} MB, and opens in {:.0f} ms\n",
             static_cast<double>(std::filesystem::file_size(path)) / 1e6, cli::in_ms(cli::now() - opening));
  playback.set_speed(0);
  const rep::PlaybackStatus status = playback.status();
  Replay replay(std::move(playback));
  replay.receive(cli::now(), 0);

  Random random(1);
  std::vector<double> real;
  std::vector<double> processor;
  for (std::uint64_t i = 0; i < count; ++i) {
    const rep::Tick tick = status.first_tick + random.next() % (status.last_tick - status.first_tick + 1);
    const rep::Time start = cli::now();
    const std::clock_t processor_start = std::clock();
    replay.playback().seek(tick);
    replay.receive(start, 0);
    processor.push_back(cpu_ms_since(processor_start));
    real.push_back(cli::in_ms(cli::now() - start));
    if (replay.client().tick() != tick || replay.client().stats().objects == 0) {
      throw std::runtime_error(fmt::format("a seek did not show tick {}", tick));
    }
  }
  print_spread("A seek, in real time", real, "ms");
  print_spread("A seek, in CPU time", processor, "ms");
}

int measure(cli::Arguments arguments) {
  std::string path;
  std::optional<rep::Time> length;
  std::optional<rep::Time> latency;
  std::optional<std::uint64_t> bots;
  std::optional<std::uint64_t> seeks;
  double loss = 0;
  bool kill_cams = false;
  bool reuse = false;
  cli::CommandLine line(kProgram, kUsage);
  line.operand("the FILE to write", path);
  line.duration({"seconds", "N", "the length of the match (default: 3600)"}, length, 1s, 24h);
  line.count({"bots", "N", "how many bots (default: 32)"}, bots, 1, Game::config.max_connections);
  line.duration({"latency", "MS", "the bots' round trip (default: 0)"}, latency, 1ms, 2s);
  line.number({"loss", "P", "the share of packets lost each way (default: 0)"}, loss, 0, 1);
  line.count({"seeks", "N", "how many seeks (default: 1000)"}, seeks, 0, 1'000'000);
  line.flag("kill-cams", "have each bot ask for a kill-cam when it dies", kill_cams);
  line.flag("reuse", "seek in the FILE of an earlier run, and record nothing", reuse);
  if (!line.parse(arguments)) return cli::kSuccess;

  if (!reuse)
    record(path, length.value_or(1h), bots.value_or(32), {.latency = latency.value_or(0s) / 2, .loss = loss},
           kill_cams);
  seek(path, seeks.value_or(1000));
  return cli::kSuccess;
}

}  // namespace
}  // namespace cubes

int main(int argc, char** argv) { return replicate::cli::run_program(cubes::kProgram, argc, argv, cubes::measure); }
