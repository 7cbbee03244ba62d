#include "bench/growth/match.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench/meters.h"

namespace bench::growth {
namespace {

constexpr int kMostSettlingTicks = 1800;

// Only glibc reports the heap's size, so memory is not checked elsewhere.
double heap_bytes() {
#ifdef __GLIBC__
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

}  // namespace

void empty_the_caches() {
  static const std::vector<unsigned char> bytes(std::size_t{128} << 20U, 1);
  const volatile unsigned char* const read = bytes.data();
  for (std::size_t i = 0; i < bytes.size(); i += 64) static_cast<void>(read[i]);
}

rep::HostConfig generous_config() {
  constexpr std::uint32_t kMany = 1U << 24U;
  return {.max_connections = 20000,
          .budget = 1U << 20U,
          .verdict_timeout = std::chrono::hours(1),
          .max_size = kMany,
          .fixed_budget = true,
          .limits = {.message_rate = kMany, .packet_rate = kMany, .resync_rate = kMany, .open_messages = kMany}};
}

Match::Match(const rep::HostConfig& config, const rep::Schema& schema)
    : schema_(schema),
      host_(std::in_place, schema, config),
      world(host_->world()),
      period_(rep::Time(std::chrono::seconds(1)) / config.tick_rate) {}

Player& Match::add(const rep::ClientConfig& config) {
  rep::ClientConfig generous = config;
  generous.max_size = generous_config().max_size;
  return players.emplace_back(schema_, generous);
}

void Match::join(int count, const std::optional<rep::LinkConditions>& conditions, const rep::ClientConfig& config) {
  for (int i = 0; i < count; ++i) {
    Player& added = add(config);
    if (conditions) added.link.emplace(*conditions, players.size());
    added.client.connect(conditions ? added.link->to(host_->local()) : host_->local());
  }
  const auto ready = [](const Player& each) { return each.client.ready(); };
  for (int i = 0; i < kMostSettlingTicks && !std::all_of(players.end() - count, players.end(), ready); ++i) run(1);
  run(2);
}

net::Point Match::near() { return {random_.between(-50, 50), random_.between(-50, 50)}; }

void Match::look_at_origin(rep::Connection connection) { world.set_viewpoint(connection, {{0, 0, 0}, 100}); }

void Match::join_watchers(int count, const rep::ClientConfig& config) {
  join(count, {}, config);
  std::for_each(players.end() - count, players.end(), [&](Player& each) { look_at_origin(each.client.connection()); });
}

Things Match::spawn_near(int count, const rep::SpawnOptions& options) {
  Things things(static_cast<std::size_t>(count));
  for (auto& id : things) id = world.spawn(net::Thing{.at = near()}, options);
  return things;
}

Things Match::spawn_far(int count, const rep::SpawnOptions& options) {
  Things things(static_cast<std::size_t>(count));
  for (auto& id : things) {
    const auto [row, column] = std::div(far_++, 500);
    const net::Point at{static_cast<float>(2000 + 12 * column), static_cast<float>(2000 + 12 * row)};
    id = world.spawn(net::Thing{.at = at}, options);
  }
  return things;
}

void Match::move(std::span<const rep::Id<net::Thing>> things) {
  const float angle = static_cast<float>(world.tick()) / 20;
  const net::Point stride{0.15F * std::cos(angle), 0.15F * std::sin(angle)};
  for (const auto id : things) {
    net::Point& at = world.edit(id)->at;
    at = {at.x + stride.x, at.y + stride.y};
  }
}

void Match::run(int ticks) {
  for (int i = 0; i < ticks; ++i) tick({}, false);
}

void Match::settle() {
  const auto updates = [&] {
    const rep::HostStats stats = host_->stats();
    return stats.full_updates + stats.delta_updates + stats.removals;
  };
  for (int ticks = 0; ticks < kMostSettlingTicks; ticks += kDelivery / 2) {
    const std::uint64_t before = updates();
    run(kDelivery / 2);
    if (updates() == before) return;
  }
}

void Match::measure(int ticks, const std::function<void()>& first) {
  if (starts_cold) empty_the_caches();
  tick(first, true);
  for (int i = 1; i < ticks; ++i) tick({}, true);
}

void Match::measure_steady(const std::function<void()>& job) {
  for (int i = 0; i < kJobTicks; ++i) tick(job, i >= kWarmUpTicks);
}

Run Match::finish(bool done) {
  run_.done = done;
  const double whole = heap_bytes();
  players.clear();
  const double without_clients = heap_bytes();
  host_.reset();
  run_.heap_bytes = {without_clients - heap_bytes(), whole - without_clients};
  return std::move(run_);
}

int Match::replicas() const {
  int count = 0;
  for (const Player& each : players) count += each.objects();
  return count;
}

int Match::messages() const {
  int count = 0;
  for (const Player& each : players) count += each.messages();
  return count;
}

void Match::tick(const std::function<void()>& extra, bool timed) {
  std::array<Stopwatch, 2> watches;
  watches[kHost].start();
  tick_host(extra);
  watches[kHost].stop();
  watches[kClient].start();
  for (Player& each : players) tick_client(each);
  watches[kClient].stop();
  now_ += period_;
  if (!timed) return;
  for (const std::size_t side : {kHost, kClient}) run_.tick_ms[side].push_back(watches[side].cpu_ms());
}

// Both sides poll through the C API, which serves any schema.
void Match::tick_host(const std::function<void()>& extra) {
  host_->receive(now_);
  for ([[maybe_unused]] const rep::Step due : host_->steps()) {
    rep_world_notice notice{};
    notice.size = sizeof(notice);
    while (rep_world_poll(world.handle(), &notice)) {
      heard.add(notice.kind);
      if (notice.kind != REP_WORLD_NOTICE_MESSAGE) continue;
      if (on_message) {
        on_message(notice);
      } else {
        rep_world_answer(world.handle(), notice.connection, notice.ticket, true, 0);
      }
    }
    if (extra) extra();
    if (step) step();
  }
  host_->flush();
}

void Match::tick_client(Player& player) {
  player.client.receive(now_);
  rep_client_notice notice{};
  notice.size = sizeof(notice);
  while (rep_client_poll(player.client.handle(), &notice)) player.heard.add(notice.kind);
  for (const rep::Step due : player.client.steps()) {
    if (client_step) client_step(player, due);
  }
  if (frame) frame(player);
  player.client.flush();
}

}  // namespace bench::growth
