#pragma once

#include <map>
#include <vector>

#include "client/replicas.h"
#include "codec/pieces.h"

namespace replicate::impl {

// A client's hello, requests and commands, from the game's call to their one outcome.
class Errands {
 public:
  Errands(Replicas& replicas, rep_client_stats& stats) : replicas_(&replicas), stats_(&stats) {}

  void add_hello(const Type& type) { open_[0] = {&type}; }
  // `shown` is the time in ticks that the client is showing.
  rep_ticket add(const Type& type, Bytes body, double shown, bool can_send, std::size_t max_size, const Log& log);
  rep_ticket add_invalid(const Type& type);
  bool is_open(rep_ticket ticket) const { return open_.contains(ticket); }

  // Calls send(channel, packet) for what is waiting, with at most `room` reliable bytes.
  template <class Send>
  void send(std::size_t room, Time deadline, Send send) {
    commands_.drain(room, kMaxPacket, [&](Bytes packet) { send(Channel::Reliable, packet); });
    for (const auto& [ticket, packet] : requests_) {
      // A host can answer what it has not been asked yet.
      const auto open = open_.find(ticket);
      if (open == open_.end()) continue;
      send(Channel::Messages, packet);
      open->second.deadline = deadline;
    }
    requests_.clear();
  }

  // What was predicted for an accepted message may wait for its object until `deadline`.
  Error receive(const envelope::Outcome& outcome, Time deadline);
  // A request that has had no word by its deadline is taken to be lost.
  void expire(Time now);
  // The connection has ended.
  void abandon();

 private:
  struct Open {
    const Type* type = nullptr;
    Time deadline = INT64_MAX;
  };

  void conclude(rep_ticket ticket, rep_status status, std::int64_t refusal = 0);

  Replicas* replicas_;
  rep_client_stats* stats_;
  rep_ticket last_ticket_ = 0;
  std::map<rep_ticket, Open> open_;
  Outbox commands_;
  std::vector<std::pair<rep_ticket, Buffer>> requests_;
};

}  // namespace replicate::impl
