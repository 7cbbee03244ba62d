// The plain reference's client. It applies each packet to a table of replicas, which the benchmark checks at the end.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <unordered_map>

#include "bench/rounded.h"
#include "plain_generated.h"

namespace bench::plain {

class Client {
 public:
  // Throws if the packet is malformed.
  void receive(std::span<const std::uint8_t> bytes) {
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    if (!wire::VerifyPacketBuffer(verifier)) throw std::runtime_error("the plain host wrote a malformed packet");
    const wire::Packet& packet = *wire::GetPacket(bytes.data());
    if (packet.removed() != nullptr) {
      for (const std::uint32_t id : *packet.removed()) replicas_.erase(id);
    }
    if (packet.updates() == nullptr) return;
    for (const wire::Update* update : *packet.updates()) {
      Rounded& replica = replicas_[update->id()];
      replica = {update->x().value_or(replica.x),           update->y().value_or(replica.y),
                 update->z().value_or(replica.z),           update->yaw().value_or(replica.yaw),
                 update->health().value_or(replica.health), update->state().value_or(replica.state)};
    }
  }

  const Rounded* find(std::uint32_t id) const {
    const auto found = replicas_.find(id);
    return found != replicas_.end() ? &found->second : nullptr;
  }
  std::size_t size() const { return replicas_.size(); }

 private:
  std::unordered_map<std::uint32_t, Rounded> replicas_;
};

}  // namespace bench::plain
