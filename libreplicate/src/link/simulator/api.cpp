// The C functions of the network simulator, and the endpoint that puts a SimulatedLink around each link that a client
// opens through it.
#include <utility>

#include <replicate/c/simulator.h>

#include "base/sized.h"
#include "link/simulator/simulated_link.h"

namespace replicate::impl {
namespace {

class SimulatedEndpoint final : public Endpoint {
 public:
  SimulatedEndpoint(std::shared_ptr<SimulatedNetwork> network, std::shared_ptr<const Endpoint> target)
      : network_(std::move(network)), target_(std::move(target)) {}

  Error listen(const LinkOptions& /*options*/, std::unique_ptr<Link>& /*link*/) const override {
    return {REP_INVALID, "cannot listen through a simulated link: have each client connect through one"};
  }

  Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    std::unique_ptr<Link> inner;
    if (Error error = target_->connect(options, inner)) return error;
    link = std::make_unique<SimulatedLink>(network_, std::move(inner), options);
    return {};
  }

  std::string name() const override { return target_->name(); }

 private:
  std::shared_ptr<SimulatedNetwork> network_;
  std::shared_ptr<const Endpoint> target_;
};

rep_direction checked(rep_direction direction) {
  if (static_cast<unsigned>(direction) > REP_DIRECTION_TO_CLIENT) fatal("unknown direction of a simulated link");
  return direction;
}

}  // namespace
}  // namespace replicate::impl

using namespace replicate::impl;

struct rep_simulator {
  std::shared_ptr<SimulatedNetwork> network;
};

rep_simulator* rep_simulator_create(uint64_t seed) noexcept {
  return new rep_simulator{std::make_shared<SimulatedNetwork>(seed)};
}

void rep_simulator_destroy(rep_simulator* simulator) noexcept {
  if (simulator != nullptr) simulator->network->filter = nullptr;
  delete simulator;
}

rep_endpoint* rep_simulator_endpoint(rep_simulator* simulator, const rep_endpoint* target) noexcept {
  return new rep_endpoint{std::make_shared<SimulatedEndpoint>(simulator->network, target->endpoint)};
}

void rep_simulator_set_conditions(rep_simulator* simulator, rep_direction direction,
                                  const rep_conditions* conditions) noexcept {
  simulator->network->conditioners[checked(direction)].set_conditions(read_sized(conditions));
}

void rep_simulator_set_filter(rep_simulator* simulator, void (*filter)(void* user, rep_simulated_packet* packet),
                              void* user) noexcept {
  simulator->network->filter = filter;
  simulator->network->filter_user = user;
}

void rep_simulator_inject(rep_simulator* simulator, rep_direction direction, rep_traffic traffic, const uint8_t* data,
                          size_t length) noexcept {
  if (static_cast<unsigned>(traffic) >= kChannels) fatal("unknown traffic class of an injected packet");
  for (SimulatedLink* link : simulator->network->links) {
    link->inject(checked(direction), static_cast<Channel>(traffic), {data, length});
  }
}

void rep_simulator_get_stats(const rep_simulator* simulator, rep_direction direction,
                             rep_simulator_stats* stats) noexcept {
  const Conditioner& conditioner = simulator->network->conditioners[checked(direction)];
  rep_simulator_stats result = conditioner.stats;
  result.queueing_delay = conditioner.queueing_delay(simulator->network->now);
  write_sized(stats, result);
}
