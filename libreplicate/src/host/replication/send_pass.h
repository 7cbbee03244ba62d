// The last part of a tick: it sends every client its updates and messages. For each client it does these things:
//
//   1. It applies what the acknowledgements have shown of earlier packets (acknowledgements.h).
//   2. It brings the client's view up to date (interest/relevance.h).
//   3. It works out the bytes that this send may use, and divides them between messages and state (budget_split.h).
//   4. It sends messages (messages/message_router.h) and state (state_sender.h).
//
// The clients are shared out among the workers. What a client is sent depends neither on how many workers there are nor
// on which of them serves it.
#pragma once

#include <memory>
#include <vector>

#include "host/world.h"

namespace replicate::impl {

class SendPass {
 public:
  explicit SendPass(rep_world& world);
  ~SendPass();

  void send(Time now);

 private:
  struct Worker;
  struct Source;

  // One connection to serve, and what the worker found that concerns the rest of the host.
  struct Job {
    Connection* connection = nullptr;
    bool loaded = false;
    Error error = {};
  };

  void update_sources();
  void order_by_locality();
  template <class Serve>
  void parallel_for(Serve serve);
  void prepare(Connection& connection, Worker& worker);
  Error send_to(Connection& connection, Worker& worker);
  void merge_worker(Worker& worker);
  void learn(Source& source) const;
  void trim();

  rep_world* world_;
  // By the number of the schema. It is null for an older schema that has no projection.
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Job> jobs_;  // In the order of the connections' arrival.
  // The order of serving: pairs of a space with a Morton code, and a place in `jobs_`.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order_;
  std::uint32_t sends_ = 0;
  std::uint32_t sends_in_this_order_ = 0;
  std::size_t largest_view_ = 0;
  Time now_ = 0;
};

}  // namespace replicate::impl
