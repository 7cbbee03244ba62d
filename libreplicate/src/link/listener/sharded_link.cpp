#include "link/listener/sharded_link.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "link/event_queue.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

// One link, with a queue of the events that it has received and a queue of the calls that wait to be made on it. The
// alignment keeps workers off each other's cache lines.
class alignas(64) Shard {
 public:
  Error open(std::size_t index, LinkOptions options, const OpenShard& open) {
    const auto hold = [](void* self, rep_log_level level, const char* line) {
      static_cast<Shard*>(self)->lines_.emplace_back(level, line);
    };
    options.log = Log({hold, this});
    options.workers = {};
    return open(index, options, link_);
  }

  void shut() {
    if (link_) hand_over();
    link_.reset();
  }

  // Runs on a worker, and only when the inbox has been read to its end.
  void receive(Time now) {
    hand_over();
    closed_.clear();
    for (LinkEvent event; link_->poll(now, event);) inbox_.push(event);
  }

  // Runs on a worker.
  void flush(Time now) {
    hand_over();
    link_->flush(now);
  }

  bool pop(LinkEvent& event) {
    while (inbox_.pop(event)) {
      if (closed_.empty() || !closed_.contains(event.peer)) return true;
    }
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) {
    outbox_.push({Kind::Packet, peer, channel, packet});
    if (channel == Channel::Reliable) reliable_bytes_[peer] += packet.size();
  }

  void close(Peer peer, rep_code code) {
    outbox_.push({.kind = Kind::Closed, .peer = peer, .code = code});
    closed_.insert(peer);
    close_waits_ = true;
  }

  void trust(Peer peer) { outbox_.push({Kind::Opened, peer}); }

  bool closing() const { return close_waits_ || link_->closing(); }

  std::size_t backlog(Peer peer) const {
    const auto waiting = reliable_bytes_.find(peer);
    return link_->backlog(peer) + (waiting != reliable_bytes_.end() ? waiting->second : 0);
  }

  void write_lines(const Log& log) {
    for (const auto& [level, line] : lines_) log.write(level, line);
    lines_.clear();
  }

  const Link& link() const { return *link_; }

 private:
  // Makes the calls that wait in the outbox. A Packet event stands for `send`, Opened for `trust`, and Closed for
  // `close`.
  void hand_over() {
    for (LinkEvent order; outbox_.pop(order);) {
      if (order.kind == Kind::Packet) {
        link_->send(order.peer, order.channel, order.packet);
      } else if (order.kind == Kind::Opened) {
        link_->trust(order.peer);
      } else {
        link_->close(order.peer, order.code);
      }
    }
    reliable_bytes_.clear();
    close_waits_ = false;
  }

  std::vector<std::pair<rep_log_level, std::string>> lines_;
  std::unique_ptr<Link> link_;
  EventQueue inbox_;
  // The peers that were closed since the inbox was filled. Their events may still be in it, and are skipped.
  boost::unordered_flat_set<Peer> closed_;
  EventQueue outbox_;  // Sends, trusts and closes, in the caller's order.
  // Each peer's reliable bytes in the outbox, which count towards its backlog.
  boost::unordered_flat_map<Peer, std::size_t> reliable_bytes_;
  bool close_waits_ = false;  // Whether the outbox holds a close.
};

// This link's Peer is the shard's Peer times kMaxShards, plus the shard's index.
class ShardedLink final : public Link {
 public:
  ShardedLink(std::size_t count, const LinkOptions& options)
      : shards_(count),
        workers_(options.workers),
        log_(options.log),
        max_packet_(options.max_packet()),
        reading_(count) {}

  ~ShardedLink() override {
    for (Shard& shard : shards_) shard.shut();
    write_lines();
  }

  Error open(const LinkOptions& options, const OpenShard& open) {
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      if (Error error = shards_[i].open(i, options, open)) return error;
    }
    write_lines();
    return {};
  }

  bool poll(Time now, LinkEvent& event) override {
    if (reading_ == shards_.size()) {
      on_workers(&Shard::receive, now);
      reading_ = 0;
    }
    for (; reading_ < shards_.size(); ++reading_) {
      if (!shards_[reading_].pop(event)) continue;
      event.peer = event.peer * kMaxShards + reading_;
      return true;
    }
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    if (packet.size() > max_packet_) fatal("a packet is larger than a link carries");
    if (is_ours(peer)) shards_[shard_of(peer)].send(peer / kMaxShards, channel, packet);
  }

  void flush(Time now) override { on_workers(&Shard::flush, now); }

  void close(Peer peer, rep_code code) override {
    if (is_ours(peer)) shards_[shard_of(peer)].close(peer / kMaxShards, code);
  }

  bool closing() const override { return std::ranges::any_of(shards_, &Shard::closing); }

  void trust(Peer peer) override {
    if (is_ours(peer)) shards_[shard_of(peer)].trust(peer / kMaxShards);
  }

  std::size_t backlog(Peer peer) const override {
    return is_ours(peer) ? shards_[shard_of(peer)].backlog(peer / kMaxShards) : 0;
  }

  std::string address(Peer peer) const override {
    return is_ours(peer) ? shards_[shard_of(peer)].link().address(peer / kMaxShards) : "";
  }

  std::string local_address() const override { return shards_.front().link().local_address(); }

  void add_counts(LinkCounts& counts) const override {
    for (const Shard& shard : shards_) shard.link().add_counts(counts);
  }

 private:
  static std::size_t shard_of(Peer peer) { return static_cast<std::size_t>(peer % kMaxShards); }
  bool is_ours(Peer peer) const { return shard_of(peer) < shards_.size(); }

  void on_workers(void (Shard::*work)(Time), Time now) {
    workers_.for_each(shards_.size(), 1, [&](std::uint32_t /*worker*/, std::size_t i) { (shards_[i].*work)(now); });
    write_lines();
  }

  void write_lines() {
    for (Shard& shard : shards_) shard.write_lines(log_);
  }

  std::vector<Shard> shards_;  // Never resized: their links' logs point at them.
  Workers workers_;
  Log log_;
  std::size_t max_packet_;
  std::size_t reading_;  // The shard that a run of polls has reached. Between runs, the number of shards.
};

}  // namespace

Error listen_in_shards(std::size_t count, const LinkOptions& options, const OpenShard& open,
                       std::unique_ptr<Link>& link) {
  auto sharded = std::make_unique<ShardedLink>(count, options);
  if (Error error = sharded->open(options, open)) return error;
  link = std::move(sharded);
  return {};
}

}  // namespace replicate::impl
