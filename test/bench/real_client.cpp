#include "bench/real_client.h"

#include <chrono>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

using namespace std::chrono_literals;

// Just under a tick. The host reads a reply in the frame after it arrives, which makes the round trip three ticks.
constexpr replicate::Time kLatency = 30ms;

}  // namespace

RealClient::RealClient(const replicate::Schema& schema, const replicate::Endpoint& host, std::uint64_t seed)
    : link_({.latency = kLatency}, seed), client_(schema) {
  link_.set_filter([this](const replicate::SimulatedPacket& packet) {
    if (packet.direction == replicate::Direction::ToHost && packet.traffic == replicate::Traffic::Reliable &&
        packet.attempt == 1) {
      handshake_.emplace_back(packet.bytes.begin(), packet.bytes.end());
    }
    return replicate::PacketFate{};
  });
  client_.connect(link_.to(host));
}

void RealClient::set_loss(double loss) { link_.set({.latency = kLatency, .loss = loss}); }

void RealClient::frame(replicate::Time now) {
  client_.receive(now);
  // The C API takes the notices of any schema.
  rep_client_notice notice{};
  notice.size = sizeof(notice);
  while (rep_client_poll(client_.handle(), &notice)) {
    if (notice.kind != REP_CLIENT_NOTICE_DISCONNECTED) continue;
    throw std::runtime_error("a client was disconnected: " + std::string(notice.reason.data, notice.reason.size));
  }
  client_.flush();
}

void RealClient::expect_download(replicate::World world) {
  for (const replicate::AnyId id : world.all()) {
    if (world.sees(client_.connection(), id)) awaited_.push_back(id);
  }
}

bool RealClient::has_download(replicate::World world) {
  std::erase_if(awaited_,
                [&](replicate::AnyId id) { return client_.holds(id) || !world.sees(client_.connection(), id); });
  return awaited_.empty();
}

}  // namespace bench
