#include "host/replication/send_pass.h"

#include "host/replication/acknowledgements.h"
#include "host/replication/budget_split.h"
#include "host/replication/loading.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kSendsOnOneRoute = 64;
constexpr std::size_t kConnectionsThatStayCached = 256;
constexpr std::size_t kSlotsThatStayCached = 20000;

// The place of a connection's first viewpoint on a Z-shaped curve, along which neighbours mostly follow each other.
std::uint32_t place_on_map(const Interest& interest) {
  if (interest.viewpoints.all().empty()) return 0;
  const Viewpoint& viewpoint = *interest.viewpoints.all().front();
  std::uint32_t place = 0;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const double radii = std::clamp(viewpoint.at[axis] / std::max(viewpoint.radius, 1e-6F), -1e9, 1e9);
    const auto cell = static_cast<std::uint32_t>(static_cast<std::int32_t>(std::floor(radii)));
    for (std::uint32_t bit = 0; bit < 10; ++bit) place |= (cell >> bit & 1U) << (3 * bit + axis);
  }
  return place;
}

// In two stages, since the second needs what the first brings.
void prefetch_lists(const Connection& connection) {
  const std::span<const std::uint64_t> awake = connection.view.awake().words();
  prefetch_memory(awake.data(), std::min(awake.size_bytes(), 4 * kCacheLine));
}

void prefetch_view(Connection& connection) {
  constexpr std::size_t kMost = 256;
  const std::span<const std::uint64_t> awake = connection.view.awake().words();
  std::size_t lines = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(awake.size(), 64) && lines < kMost / 4; ++i) {
    // A bit for each four slots, which is a cache line of them.
    std::uint64_t word = awake[i] | awake[i] >> 2U;
    for (word = (word | word >> 1U) & 0x1111111111111111U; word != 0; word &= word - 1, ++lines) {
      prefetch_memory(connection.view.slots() + 64 * i + std::countr_zero(word));
    }
  }
  if (connection.sending.contest.deferred)
    prefetch_memory(connection.sending.contest.deferred.get(), sizeof(DeferredUpdates));
  const Interest& interest = connection.interest;
  prefetch_memory(interest.boundary.data(),
                  std::min(interest.boundary.size() * sizeof(BoundaryObject), 12 * kCacheLine));
  if (!interest.viewpoints.all().empty()) prefetch_memory(interest.viewpoints.all().front().get());
  // About what will be settled, and what will take its place.
  Fifo<SentUpdate>& updates = connection.sending.updates;
  const std::size_t some = std::min(updates.size() / 2, kMost);
  updates.prefetch(0, some);
  updates.prefetch(updates.size(), some);
}

}  // namespace

SendPass::SendPass(rep_world& world) : world_(&world) {
  for (std::uint32_t i = 0; i < world.settings.workers.count(); ++i) workers_.emplace_back(world);
}

// Neighbours see the same objects, so they are served in turn and by the same worker.
void SendPass::order_by_locality() {
  turns_.clear();
  for (const auto& connection : world_->connections.all()) {
    if (!connection->state.in_game() || !connection->interest.introduced) continue;
    turns_.push_back({connection.get()});
    largest_view_ = std::max<std::size_t>(largest_view_, connection->view.slots_in_use());
  }
  if (route_.size() == turns_.size() && ++sends_on_route_ < kSendsOnOneRoute) return;
  sends_on_route_ = 0;
  route_.clear();
  for (std::uint32_t i = 0; i < turns_.size(); ++i)
    route_.emplace_back(place_on_map(turns_[i].connection->interest), i);
  std::ranges::sort(route_);
}

template <class Serve>
void SendPass::parallel_for(Serve serve) {
  const std::size_t batch = std::max<std::size_t>(4, route_.size() / (16 * workers_.size()));
  const bool cold = route_.size() > kConnectionsThatStayCached || route_.size() * largest_view_ > kSlotsThatStayCached;
  world_->settings.workers.for_each(route_.size(), batch, [&](std::uint32_t worker, std::size_t i) {
    // Only within the batch, since the next may be another worker's.
    const std::size_t ahead = cold ? std::min(batch - i % batch, route_.size() - i) - 1 : 0;
    if (ahead >= 3) prefetch_memory(turns_[route_[i + 3].second].connection, sizeof(Connection));
    if (ahead >= 2) prefetch_lists(*turns_[route_[i + 2].second].connection);
    if (ahead >= 1) prefetch_view(*turns_[route_[i + 1].second].connection);
    serve(turns_[route_[i].second], workers_[worker]);
  });
  for (Worker& worker : workers_) merge_worker(worker);
}

void SendPass::send(Time now) {
  rep_world& world = *world_;
  now_ = now;
  order_by_locality();
  for (Worker& worker : workers_) worker.sender.start_tick({world.tick, world.stamp, now}, largest_view_);
  // Letters need every view up to date first. Without any, each client is finished while its view is still in the
  // cache.
  const bool letters = world.router.has_sealed();
  if (letters) parallel_for([&](Turn& turn, Worker& worker) { prepare(*turn.connection, worker); });
  world.router.distribute();
  for (const Turn& turn : turns_) {
    Connection& connection = *turn.connection;
    if (connection.queues.queued() != 0) connection.link.sample_backlog();
  }
  parallel_for([&](Turn& turn, Worker& worker) {
    Connection& connection = *turn.connection;
    if (!letters) prepare(connection, worker);
    if (workers_.size() > 1) connection.link.send_into(&worker.batch);
    turn.loaded = report_loading(connection, world.store, world.visibility, now);
    turn.error = send_to(connection, worker);
    connection.link.send_into(nullptr);
  });
  world.spatial_index.forget_touched();
  for (Turn& turn : turns_) {
    if (turn.loaded) world.notices.push({REP_WORLD_NOTICE_LOADED, turn.connection->id});
    if (turn.error) world.connections.end(*turn.connection, std::move(turn.error));
  }
  if (++sends_ % kTicksBetweenTrims == 0) trim();
}

// Gives back the memory that a peak left in views and lists.
void SendPass::trim() {
  largest_view_ = 0;
  for (const Turn& turn : turns_) {
    Connection& connection = *turn.connection;
    connection.view.trim(connection.sending.updates);
    connection.sending.updates.trim();
    trim_scratch(connection.interest.recheck, connection.interest.boundary, connection.interest.viewpoints.changed(),
                 connection.queues.effects);
    trim_table(connection.interest.returning);
    largest_view_ = std::max<std::size_t>(largest_view_, connection.view.slots_in_use());
  }
  for (Worker& worker : workers_) {
    worker.sender.trim(largest_view_);
    trim_scratch(worker.relevance.watches, worker.relevance.children, worker.relevance.boundary);
  }
}

void SendPass::prepare(Connection& connection, Worker& worker) {
  process_acks(connection, now_, worker.stats);
  world_->relevance.update(connection, world_->stamp, worker.relevance);
  connection.sending.awaited.forget_arrived(connection.view);
}

// Messages may take half of the budget before state does, and whatever state leaves after.
Error SendPass::send_to(Connection& connection, Worker& worker) {
  const rep_world& world = *world_;
  if (!connection.link.attached()) return world.router.finish_send(connection, worker.stats);
  const std::size_t least = connection.join.encoding->least_budget;
  std::size_t room = std::max<std::size_t>(connection.sending.budget, least) * world.settings.send_interval;
  Congestion& congestion = connection.sending.packets.congestion();
  if (!world.settings.config.fixed_budget) {
    room = congestion.allow(room, least, world.settings.period * world.settings.send_interval, now_);
  }
  // Effects wait for the next send, which is soon.
  if (room == 0) {
    ++connection.sending.sends_skipped;
    return {};
  }
  const rep_tick send = world.tick / world.settings.send_interval - connection.sending.sends_skipped;
  const std::uint64_t sent_before = connection.link.bytes_out();
  const MessageShare share = share_for_messages(room, least, connection.link.unpaid(), send);
  room -= MessageRouter::send(connection, share.bytes, share.may_save, share.events_first);
  if (room >= least) {
    if (Error error = worker.sender.send(connection, room)) return error;
  }
  MessageRouter::send(connection, room, share.may_save, share.events_first);
  congestion.spend(connection.link.bytes_out() - sent_before);
  return world.router.finish_send(connection, worker.stats);
}

void SendPass::merge_worker(Worker& worker) {
  world_->relevance.apply(worker.relevance);
  rep_host_stats& stats = world_->stats;
  stats.bytes_out += worker.batch.send_all();
  for (const auto count : {&rep_host_stats::full_updates, &rep_host_stats::delta_updates, &rep_host_stats::removals,
                           &rep_host_stats::lost_packets, &rep_host_stats::settled_packets,
                           &rep_host_stats::dropped_effects, &rep_host_stats::over_queued_bytes}) {
    stats.*count += std::exchange(worker.stats.*count, 0);
  }
}

}  // namespace replicate::impl
