// One of the benchmark's few real clients. Its frame runs after each of the host's and decodes everything, so its
// replicas can be checked at the end. The stub clients copy its handshake.
#pragma once

#include <cstdint>
#include <vector>

#include <replicate/client.h>
#include <replicate/simulator.h>
#include <replicate/world.h>

#include "bench/stub_clients.h"

namespace bench {

class RealClient {
 public:
  RealClient(const replicate::Schema& schema, const replicate::Endpoint& host, std::uint64_t seed);
  RealClient(const RealClient&) = delete;

  // For a client whose packets already cross a network with delays.
  void simulate_nothing() { link_.set({}); }
  void set_loss(double loss);
  // Throws if it has been disconnected.
  void frame(replicate::Time now);

  const replicate::Client& client() const { return client_; }
  // The reliable packets that it has sent.
  const std::vector<Packet>& handshake() const { return handshake_; }

  // Notes which objects are in view now. `has_download` then says whether those have arrived.
  void expect_download(replicate::World world);
  bool has_download(replicate::World world);

 private:
  std::vector<Packet> handshake_;
  replicate::SimulatedLink link_;
  replicate::Client client_;
  std::vector<replicate::AnyId> awaited_;
};

}  // namespace bench
