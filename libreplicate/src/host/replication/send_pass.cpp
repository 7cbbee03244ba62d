#include "host/replication/send_pass.h"

#include "host/replication/acknowledgements.h"
#include "host/replication/budget_split.h"
#include "host/replication/learning.h"
#include "host/replication/loading.h"
#include "host/replication/state_sender.h"
#include "host/replication/usual_deltas.h"
#include "host/versions/projection.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kSendsBetweenOrdering = 64;
// With no more connections and slots than these, the views are still in the processor's cache from the last tick, and
// prefetching them would only cost time.
constexpr std::size_t kConnectionsThatStayCached = 256;
constexpr std::size_t kSlotsThatStayCached = 20000;

// The place of a connection's first viewpoint on a Z-order curve, along which neighbours mostly follow each other.
std::uint32_t morton_code(const Interest& interest) {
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

// This goes one connection ahead of `prefetch_view`, which reads what it fetches.
void prefetch_lists(const Connection& connection) {
  const std::span<const std::uint64_t> awake = connection.view.awake().words();
  prefetch_memory(awake.data(), std::min(awake.size_bytes(), 4 * kCacheLine));
  prefetch_memory(connection.sending.recipient.get(), sizeof(Recipient));
}

void prefetch_view(Connection& connection) {
  constexpr std::size_t kMostLines = 64;
  const std::span<const std::uint64_t> awake = connection.view.awake().words();
  std::size_t lines = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(awake.size(), 64) && lines < kMostLines; ++i) {
    // A bit for each four slots, which is a cache line of them.
    std::uint64_t word = awake[i] | awake[i] >> 2U;
    for (word = (word | word >> 1U) & 0x1111111111111111U; word != 0; word &= word - 1, ++lines) {
      prefetch_memory(connection.view.slots() + 64 * i + std::countr_zero(word));
    }
  }
  if (connection.sending.recipient) connection.sending.recipient->prefetch();
  if (connection.sending.contest.postponed)
    prefetch_memory(connection.sending.contest.postponed.get(), sizeof(PostponedUpdates));
  const Interest& interest = connection.interest;
  prefetch_memory(interest.boundary.data(),
                  std::min(interest.boundary.size() * sizeof(BoundaryObject), 12 * kCacheLine));
  if (!interest.viewpoints.all().empty()) prefetch_memory(interest.viewpoints.all().front().get());
  connection.sending.updates.prefetch();
}

}  // namespace

// A worker writes only to this and to the connection that it is serving. `merge_worker` does the rest afterwards.
struct alignas(kCacheLine) SendPass::Worker {
  rep_host_stats stats{};
  std::vector<std::unique_ptr<StateSender>> senders;  // One for each of `sources_`.
  Relevance::Scratch relevance;
  MessageWriter messages{kMaxPacket};
  PacketBatch batch;
};

// What the clients of one schema are sent their objects from, and what is learnt from their updates.
struct SendPass::Source {
  Source(const std::vector<TypeCodec>& its_codecs, const Store& its_store, const ChangeTracker& its_tracker,
         const Workers& workers)
      : type_codecs(&its_codecs),
        store(&its_store),
        tracker(&its_tracker),
        learner(its_codecs),
        usual(its_store, its_codecs, workers) {}

  std::unique_ptr<StateSender> make_sender(const rep_world& world, rep_host_stats& stats) const {
    return std::make_unique<StateSender>(*type_codecs, tracker->masks(), learner, usual, *store, world.visibility,
                                         world.spatial_index, world.settings, stats);
  }

  std::shared_ptr<const Projection> projection;  // Null for the host's own schema.
  const std::vector<TypeCodec>* type_codecs;
  const Store* store;
  const ChangeTracker* tracker;
  CodebookLearner learner;
  UsualDeltas usual;
  std::vector<Connection*> clients;  // Those of this send, in the order of their arrival.
  std::size_t next_to_learn_from = 0;
};

SendPass::SendPass(rep_world& world) : world_(&world), sources_(1 + world.older_schemas.size()) {
  sources_[0] = std::make_unique<Source>(world.type_codecs, world.store, world.tracker, world.settings.workers);
  for (std::uint32_t i = 0; i < world.settings.workers.count(); ++i) {
    Worker& worker = *workers_.emplace_back(std::make_unique<Worker>());
    worker.senders.resize(sources_.size());
    worker.senders[0] = sources_[0]->make_sender(world, worker.stats);
  }
}

SendPass::~SendPass() = default;

// Follows the projections that the world has made or dropped since the last send.
void SendPass::update_sources() {
  for (const auto& older : world_->older_schemas) {
    std::unique_ptr<Source>& source = sources_[older->number];
    const std::shared_ptr<Projection>& projection = older->projection;
    if (projection == (source ? source->projection : nullptr)) continue;
    for (const auto& worker : workers_) worker->senders[older->number].reset();
    source.reset();
    if (!projection) continue;
    source = std::make_unique<Source>(projection->type_codecs(), projection->store(), projection->tracker(),
                                      world_->settings.workers);
    source->projection = projection;
    for (const auto& worker : workers_) worker->senders[older->number] = source->make_sender(*world_, worker->stats);
  }
}

// Neighbours see the same objects, so they are served in turn and by the same worker, whose cache then has their
// updates. Players move slowly, so the order is worked out only now and then.
void SendPass::order_by_locality() {
  jobs_.clear();
  for (const auto& connection : world_->connections.all()) {
    if (!connection->state.in_game() || !connection->interest.introduced) continue;
    jobs_.push_back({connection.get()});
    sources_[schema_number(*connection)]->clients.push_back(connection.get());
    largest_view_ = std::max<std::size_t>(largest_view_, connection->view.slots_in_use());
  }
  if (order_.size() == jobs_.size() && ++sends_in_this_order_ < kSendsBetweenOrdering) return;
  sends_in_this_order_ = 0;
  order_.clear();
  for (std::uint32_t i = 0; i < jobs_.size(); ++i) {
    const Interest& interest = jobs_[i].connection->interest;
    order_.emplace_back(std::uint64_t{interest.space} << 32U | morton_code(interest), i);
  }
  std::ranges::sort(order_);
}

// Calls serve(job, worker) for every job, and prefetches the connections that come next.
template <class Serve>
void SendPass::parallel_for(Serve serve) {
  const std::size_t batch = std::max<std::size_t>(4, order_.size() / (16 * workers_.size()));
  const bool cold = order_.size() > kConnectionsThatStayCached || order_.size() * largest_view_ > kSlotsThatStayCached;
  world_->settings.workers.for_each(order_.size(), batch, [&](std::uint32_t worker, std::size_t i) {
    // It looks ahead only within this batch, since the next one may be another worker's.
    const std::size_t ahead = cold ? std::min(batch - i % batch, order_.size() - i) - 1 : 0;
    if (ahead >= 3) prefetch_memory(jobs_[order_[i + 3].second].connection, sizeof(Connection));
    if (ahead >= 2) prefetch_lists(*jobs_[order_[i + 2].second].connection);
    if (ahead >= 1) prefetch_view(*jobs_[order_[i + 1].second].connection);
    serve(jobs_[order_[i].second], *workers_[worker]);
  });
  for (const auto& worker : workers_) merge_worker(*worker);
}

void SendPass::send(Time now) {
  rep_world& world = *world_;
  now_ = now;
  update_sources();
  order_by_locality();
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    if (!sources_[i]) continue;
    sources_[i]->usual.encode(sources_[i]->tracker->moving(), world.stamp);
    for (const auto& worker : workers_) worker->senders[i]->start_tick({world.tick, world.stamp, now}, largest_view_);
  }
  // Who gets a message can depend on who sees an object, so messages need every view up to date first. Without any, one
  // pass does it all, and each client is finished while its view is still in the processor's cache.
  const bool has_messages = world.router.has_sealed();
  if (has_messages) parallel_for([&](Job& job, Worker& worker) { prepare(*job.connection, worker); });
  world.router.distribute(world.tick, world.stamp);
  for (const Job& job : jobs_) {
    Connection& connection = *job.connection;
    if (connection.queues.queued() != 0) connection.link.sample_backlog();
  }
  parallel_for([&](Job& job, Worker& worker) {
    Connection& connection = *job.connection;
    if (!has_messages) prepare(connection, worker);
    if (workers_.size() > 1) connection.link.send_into(&worker.batch);
    job.loaded = report_loading(connection, sent_from(connection, world.store), world.visibility, now);
    job.error = send_to(connection, worker);
    connection.link.send_into(nullptr);
  });
  for (const auto& source : sources_) {
    if (source) learn(*source);
  }
  world.spatial_index.forget_touched();
  for (Job& job : jobs_) {
    if (job.loaded) world.notices.push({REP_WORLD_NOTICE_LOADED, job.connection->id});
    if (job.error) world.connections.end(*job.connection, std::move(job.error));
  }
  world.travels.after_send(world.tick);
  for (WorldObserver* observer : world.observers) observer->end_send();
  if (++sends_ % kTicksBetweenTrims == 0) trim();
}

// Looks at what a few of the clients have just been sent. They take turns.
void SendPass::learn(Source& source) const {
  constexpr std::size_t kMostClients = 8;
  const std::size_t clients = source.clients.size();
  const std::size_t count = std::min(clients, kMostClients);
  std::uint32_t wanted = source.learner.wanted();
  for (std::size_t i = 0; i < count; ++i) {
    Connection& connection = *source.clients[(source.next_to_learn_from + i * clients / count) % clients];
    wanted -= show_deltas(source.learner, connection, *source.store, world_->stamp, wanted);
    source.usual.vote(connection, static_cast<double>(count) / static_cast<double>(clients), world_->stamp);
  }
  ++source.next_to_learn_from;
  source.learner.learn();
  source.clients.clear();
}

// Gives back the memory that a peak left in views and lists.
void SendPass::trim() {
  for (const auto& source : sources_) {
    if (source) source->usual.trim();
  }
  largest_view_ = 0;
  for (const Job& job : jobs_) {
    Connection& connection = *job.connection;
    connection.sending.updates.trim(connection.view);
    if (connection.sending.recipient) connection.sending.recipient->trim();
    trim_scratch(connection.interest.recheck, connection.interest.boundary, connection.interest.viewpoints.changed(),
                 connection.queues.effects);
    trim_table(connection.interest.returning);
    largest_view_ = std::max<std::size_t>(largest_view_, connection.view.slots_in_use());
  }
  for (const auto& worker : workers_) {
    for (const auto& sender : worker->senders) {
      if (sender) sender->trim(largest_view_);
    }
    trim_scratch(worker->relevance.watches, worker->relevance.children, worker->relevance.boundary);
  }
}

void SendPass::prepare(Connection& connection, Worker& worker) {
  connection.sending.updates.start_send();
  process_acks(connection, now_, worker.stats);
  world_->relevance.update(connection, world_->stamp, worker.relevance);
  connection.sending.awaited.forget_arrived(connection.view);
}

// Messages go first within their share, then state, and then messages again with whatever state has left.
Error SendPass::send_to(Connection& connection, Worker& worker) {
  const rep_world& world = *world_;
  if (connection.state.stage() == ConnectionState::Stage::Away)
    return world.router.finish_send(connection, world.tick, worker.stats);
  const std::size_t least = connection.join.encoding->least_budget;
  std::size_t room =
      capped_size(std::max(connection.sending.budget, static_cast<std::uint32_t>(least)), world.settings.send_interval);
  Congestion& congestion = connection.sending.packets.congestion();
  if (!world.settings.config.fixed_budget) {
    const Time interval = world.settings.period * world.settings.send_interval;
    room = congestion.allow(room, least, interval, connection.join.level >= 2, now_);
  }
  // Congestion control skips this send. Effects are kept for the next one, which comes soon.
  if (room == 0) {
    ++connection.sending.sends_skipped;
    return {};
  }
  const rep_tick send = world.tick / world.settings.send_interval - connection.sending.sends_skipped;
  const std::uint64_t sent_before = connection.link.bytes_out();
  // A probe that starts in this send must not be credited with the messages of earlier ones.
  if (!congestion.probing()) connection.sending.bytes_counted = sent_before;
  const MessageShare share = share_for_messages(room, least, connection.link.unpaid(), send);
  room -= MessageRouter::send(connection, worker.messages, share.bytes, share.may_save, share.events_first);
  if (room >= least) {
    if (Error error = worker.senders[schema_number(connection)]->send(connection, room)) return error;
  }
  MessageRouter::send(connection, worker.messages, room, share.may_save, share.events_first);
  congestion.spend(static_cast<std::size_t>(connection.link.bytes_out() - sent_before));
  return world.router.finish_send(connection, world.tick, worker.stats);
}

void SendPass::merge_worker(Worker& worker) {
  for (WorldObserver* observer : world_->observers) {
    for (const auto& [object, entered, watcher] : worker.relevance.watches)
      observer->note_sight(watcher.connection->id, object, entered);
  }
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
