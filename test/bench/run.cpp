#include "bench/run.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <stdexcept>
#include <string>

#include <replicate/host.h>
#include <replicate/inspect.h>
#include <replicate/recording.h>
#include <replicate/thread_pool.h>

#include "bench/games.h"
#include "bench/meters.h"
#include "bench/real_client.h"
#include "cli/log.h"

namespace bench {
namespace {

namespace rep = replicate;

constexpr std::uint32_t kPatienceTicks = 120 * kTickRate;

std::uint64_t updates(const rep::HostStats& stats) { return stats.full_updates + stats.delta_updates; }

// Records the packets that a real client sends in order to join.
std::vector<Packet> record_handshake(const Game& game) {
  rep::Host host(game.schema(), {.tick_rate = kTickRate});
  RealClient real(game.schema(), host.local(), 0);
  for (rep::Time now{}; !real.client().ready(); now = host.next_step_time()) {
    if (host.stats().ticks > kPatienceTicks) throw std::runtime_error("a client could not join an empty host");
    host.receive(now);
    for ([[maybe_unused]] const rep::Step step : host.steps()) game.dispatch(host.world());
    host.flush();
    real.frame(now);
  }
  return real.handshake();
}

std::unique_ptr<Game> make_game(const Scene& scene, const Options& options) {
  if (scene.name != kDungeons.name && scene.name != kSpaces)
    return (scene.name == kMixed.name ? mixed_game : things_game)(scene, options.seed, options.idle);
  if (options.idle != 1) throw std::runtime_error("the dungeons leave no room for idle objects");
  return dungeons_game(scene, options.seed);
}

class Run {
 public:
  Run(const Scene& scene, const Options& options, bool spectator = false)
      : scene_(scene),
        options_(options),
        clients_(scene.clients + (spectator ? 1 : 0)),
        game_(make_game(scene, options)),
        pool_(options.threads),
        host_(game_->schema(), {.tick_rate = kTickRate,
                                .max_connections = clients_,
                                .budget = options.budget,
                                .axes = rep::Axes::XY,
                                .log = rep::cli::log_sink(),
                                .executor = pool_.executor()}) {
    game_->populate(world_);
    rep::Inspector(world_).set_metering(options.metered);
    const auto open = [this](const rep::TransportOptions& /*options*/, std::unique_ptr<rep::Transport>& transport) {
      auto stubs = std::make_unique<StubClients>(options_.seed);
      stubs_ = stubs.get();
      transport = std::move(stubs);
      return rep::Error();
    };
    if (const rep::Error error = host_.listen(rep::transport_endpoint("stubs", open))) {
      throw std::runtime_error(error.message());
    }
  }

  void join() {
    for (std::uint32_t i = 0; i < std::min(options_.sample, scene_.clients); ++i) {
      real_clients_.emplace_back(game_->schema(), host_.local(), options_.seed + i);
    }
    tick_until("joining", [&] { return all_real_clients([](RealClient& real) { return real.client().ready(); }); });
    stubs_->join(clients_ - static_cast<std::uint32_t>(real_clients_.size()), record_handshake(*game_));
    tick_until("joining", [&] { return world_.connections().size() == clients_; });

    connections_ = world_.connections();
    for (std::uint32_t i = 0; i < scene_.clients; ++i) {
      world_.travel(connections_[i], world_.space(game_->avatar(i)));
      world_.set_owner(game_->avatar(i), connections_[i]);
      world_.set_view_radius(game_->avatar(i), scene_.radius);
    }
    if (clients_ > scene_.clients) {
      world_.set_viewpoint(connections_.back(), {.at = {}, .radius = 2 * kLargestSide});
      world_.set_budget(connections_.back(), UINT32_MAX);
    }
    const auto has_arrived = [&](rep::Connection connection) {
      return world_.space(connection) == rep::Space{} || world_.stats(connection).value().ready;
    };
    tick_until("travelling", [&] { return std::ranges::all_of(connections_, has_arrived); });
  }

  void set_loss(double loss) {
    stubs_->set_loss(loss);
    for (RealClient& real : real_clients_) real.set_loss(loss);
  }

  void download() {
    tick();
    for (RealClient& real : real_clients_) real.expect_download(world_);
    tick_until("the first download",
               [&] { return all_real_clients([&](RealClient& real) { return real.has_download(world_); }); });
    // These ticks are for the stub clients that had more to download.
    for (std::uint32_t i = 0; i < (real_clients_.empty() ? 5 : 2) * kTickRate; ++i) tick();
  }

  Totals measure() {
    const rep::HostStats before = host_.stats();
    host_time_.reset();
    client_time_.reset();
    if (options_.staleness) staleness_.resize(real_clients_.size(), Staleness(scene_));
    for (std::uint32_t i = 0; i < kMeasuredTicks; ++i) {
      tick();
      for (std::size_t w = 0; w < staleness_.size(); ++w) {
        game_->observe(real_clients_[w].client(), avatar_of(real_clients_[w]), staleness_[w]);
      }
    }
    const rep::HostStats after = host_.stats();
    if (after.connections != scene_.clients) throw std::runtime_error("the host dropped some of its clients");
    if (after.ticks - before.ticks != kMeasuredTicks) throw std::runtime_error("the host did not step once a frame");

    double relevant = 0;
    for (const rep::Connection connection : connections_) relevant += world_.stats(connection)->relevant;
    const double client_ticks = static_cast<double>(scene_.clients) * kMeasuredTicks;
    return {.objects = world_.count(),
            .ms_per_tick = host_time_.cpu_ms() / kMeasuredTicks,
            .wall_ms_per_tick = host_time_.wall_ms() / kMeasuredTicks,
            .bytes_per_client_tick = static_cast<double>(after.bytes_out - before.bytes_out) / client_ticks,
            .updates_per_client_tick = static_cast<double>(updates(after) - updates(before)) / client_ticks,
            .relevant = relevant / scene_.clients,
            .sample = sample()};
  }

  // Plays one tick, and adds its share to the cost of `ticks` ticks.
  void add_tick(Cost& cost, std::uint32_t ticks) {
    const std::uint64_t before = host_.stats().bytes_out;
    host_time_.reset();
    tick();
    if (host_.stats().connections != clients_) throw std::runtime_error("the host dropped some of its clients");
    double& peak = cost.mean_ms == 0 ? cost.first_ms : cost.worst_ms;
    peak = std::max(peak, host_time_.cpu_ms());
    cost.mean_ms += host_time_.cpu_ms() / ticks;
    cost.bytes += static_cast<double>(host_.stats().bytes_out - before) / ticks;
  }

  rep::World world() const { return world_; }

  void rest() {
    resting_ = true;
    std::uint64_t sent = 0;
    std::uint32_t quiet_ticks = 0;
    tick_until("coming to rest", [&] {
      const rep::HostStats stats = host_.stats();
      const std::uint64_t sent_before = std::exchange(sent, updates(stats) + stats.removals);
      quiet_ticks = sent == sent_before ? quiet_ticks + 1 : 0;
      return quiet_ticks == 2 * kTickRate;
    });
  }

  std::uint64_t mismatches() const {
    std::uint64_t count = 0;
    for (const RealClient& real : real_clients_) count += game_->mismatches(real.client(), avatar_of(real));
    return count;
  }

 private:
  std::uint32_t avatar_of(const RealClient& real) const {
    return static_cast<std::uint32_t>(std::ranges::find(connections_, real.client().connection()) -
                                      connections_.begin());
  }

  std::optional<Sample> sample() const {
    if (real_clients_.empty()) return std::nullopt;
    Sample sample;
    sample.ms_per_tick = client_time_.cpu_ms() / static_cast<double>(kMeasuredTicks * real_clients_.size());
    if (options_.staleness) {
      AgesByDistance& ages = sample.ages.emplace();
      for (const Staleness& staleness : staleness_) ages.merge(staleness.ages());
    }
    return sample;
  }

  void tick() {
    if (!resting_) game_->advance();

    host_time_.start();
    host_.receive(now_);
    for ([[maybe_unused]] const rep::Step step : host_.steps()) {
      game_->dispatch(world_);
      if (!resting_) game_->write(world_);
    }
    host_.flush();
    host_time_.stop();

    stubs_->run();
    client_time_.start();
    for (RealClient& real : real_clients_) real.frame(now_);
    client_time_.stop();
    now_ = host_.next_step_time();
  }

  template <class Condition>
  void tick_until(const std::string& stage, Condition done) {
    for (std::uint32_t ticks = 0; !done(); ++ticks) {
      if (ticks == kPatienceTicks) throw std::runtime_error(stage + " had not finished after two minutes of play");
      tick();
    }
  }

  template <class Condition>
  bool all_real_clients(Condition holds) {
    return std::ranges::all_of(real_clients_, holds);
  }

  Scene scene_;
  Options options_;
  std::uint32_t clients_;  // The scene's, and perhaps a spectator.
  std::unique_ptr<Game> game_;
  rep::ThreadPool pool_;
  rep::Host host_;
  rep::World world_ = host_.world();
  std::vector<rep::Connection> connections_;  // By avatar.
  StubClients* stubs_ = nullptr;              // The host owns them.
  std::deque<RealClient> real_clients_;
  Stopwatch host_time_{options_.threads > 1 ? Cpu::Process : Cpu::Thread};
  Stopwatch client_time_;
  std::vector<Staleness> staleness_;  // By real client.
  rep::Time now_{};
  bool resting_ = false;
};

}  // namespace

Totals run(const Scene& scene, const Options& options) {
  Run run(scene, options);
  run.join();
  run.set_loss(options.loss);
  run.download();
  Totals totals = run.measure();
  run.set_loss(0);
  run.rest();
  if (totals.sample) totals.sample->mismatches = run.mismatches();
  totals.peak_mb = peak_megabytes();
  return totals;
}

RecordingCosts compare_recording(const Scene& scene, const Options& options, const std::string& path) {
  constexpr std::uint32_t kTicks = 3 * kMeasuredTicks;  // Long enough for the world scene to have key frames.
  Run plain(scene, options);
  Run recorded(scene, options);
  Run watched(scene, options, true);
  for (Run* run : {&plain, &recorded, &watched}) {
    run->join();
    run->download();
  }
  rep::Recorder recorder;
  if (const rep::Error error = recorder.start(recorded.world(), {.path = path}))
    throw std::runtime_error(error.message());
  RecordingCosts costs;
  std::array turns{std::pair(&plain, &costs.plain), std::pair(&recorded, &costs.recorded),
                   std::pair(&watched, &costs.watched)};
  for (std::uint32_t i = 0; i < kTicks; ++i) {
    std::ranges::next_permutation(turns);
    for (const auto& [run, cost] : turns) run->add_tick(*cost, kTicks);
  }
  if (const rep::Error error = recorder.close()) throw std::runtime_error(error.message());
  costs.recorded.bytes += static_cast<double>(std::filesystem::file_size(path)) / kTicks;
  return costs;
}

}  // namespace bench
