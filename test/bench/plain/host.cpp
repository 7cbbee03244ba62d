#include "bench/plain/host.h"

#include <algorithm>

namespace bench::plain {
namespace {

// The sizes of an update in bytes, with its entry in the vector. The largest has a vtable of its own.
constexpr std::size_t kSmallestUpdate = 16;
constexpr std::size_t kLargestUpdate = 52;
// The root table, its vtable and offset, and the length of the vector of updates.
constexpr std::size_t kPacketOverhead = 32;
constexpr std::size_t kMostRemovals = kBudget / 2 / sizeof(std::uint32_t);

}  // namespace

Host::Host(const Scene& scene, const std::vector<Body>& bodies)
    : movers_(scene.movers),
      objects_(scene.objects),
      grid_(scene.objects, centimetres(scene.side), centimetres(scene.radius)),
      views_(scene.clients) {
  for (std::uint32_t i = 0; i < scene.objects; ++i) spawn(i, bodies[i]);
}

void Host::spawn(std::uint32_t index, const Body& body) {
  const Object& object = objects_[index] = {next_id_++, Rounded::of(body), tick_, tick_, tick_, tick_};
  grid_.put(index, object.value.x, object.value.y);
}

void Host::write(const Workload& workload) {
  const std::vector<Body>& bodies = workload.bodies();
  for (const std::uint32_t i : workload.replaced()) spawn(i, bodies[i]);
  for (std::uint32_t i = 0; i < movers_; ++i) {
    Object& object = objects_[i];
    object.value.x = centimetres(bodies[i].x);
    object.value.y = centimetres(bodies[i].y);
    object.changed = object.moved = tick_;
    grid_.put(i, object.value.x, object.value.y);
    if (const std::uint16_t yaw = yaw_steps(bodies[i].yaw); yaw != object.value.yaw) {
      object.value.yaw = yaw;
      object.turned = tick_;
    }
  }
  for (const std::uint32_t i : workload.hurt()) {
    objects_[i].value.health = bodies[i].health;
    objects_[i].changed = objects_[i].hurt = tick_;
  }
}

std::span<const std::uint8_t> Host::packet_for(std::uint32_t client) {
  look(client);
  if (due_.empty() && removed_.empty()) return {};
  rank();

  builder_.Clear();
  updates_.clear();
  const auto removed = removed_.empty() ? 0 : builder_.CreateVector(removed_);
  for (const Due& due : due_) {
    if (builder_.GetSize() + updates_.size() * sizeof(std::uint32_t) + kLargestUpdate + kPacketOverhead > kBudget)
      break;
    updates_.push_back(encode(*due.object, due.known->sent));
    due.known->sent = tick_;
    due.known->waited = 0;
  }
  updates_sent_ += updates_.size();
  builder_.Finish(wire::CreatePacket(builder_, removed, builder_.CreateVector(updates_)));
  return {builder_.GetBufferPointer(), builder_.GetSize()};
}

void Host::look(std::uint32_t client) {
  due_.clear();
  removed_.clear();
  View& view = views_[client];
  std::size_t seen = 0;
  grid_.around(objects_[client].value.x, objects_[client].value.y, [&](std::uint32_t index, float closeness) {
    const Object& object = objects_[index];
    Known& known = view[object.id];
    known.seen = tick_;
    ++seen;
    if (object.changed > known.sent) {
      due_.push_back({static_cast<float>(++known.waited) * (1 + 4 * closeness), &object, &known});
    }
  });
  for (auto it = view.begin(); view.size() > seen && removed_.size() < kMostRemovals;) {
    if (it->second.seen == tick_) {
      ++it;
      continue;
    }
    if (it->second.sent != 0) removed_.push_back(it->first);
    it = view.erase(it);
  }
}

// Sorts only as many as could fit, and none if all surely do.
void Host::rank() {
  if (due_.size() * kLargestUpdate + (removed_.size() + 1) * sizeof(std::uint32_t) + kPacketOverhead <= kBudget) return;
  const auto before = [](const Due& a, const Due& b) { return a.priority > b.priority; };
  if (constexpr std::size_t kMost = kBudget / kSmallestUpdate; due_.size() > kMost) {
    std::nth_element(due_.begin(), due_.begin() + kMost, due_.end(), before);
    due_.resize(kMost);
  }
  std::sort(due_.begin(), due_.end(), before);
}

flatbuffers::Offset<wire::Update> Host::encode(const Object& object, std::uint32_t since) {
  wire::UpdateBuilder update(builder_);
  update.add_id(object.id);
  if (object.moved > since) {
    update.add_x(object.value.x);
    update.add_y(object.value.y);
  }
  if (since == 0) update.add_z(object.value.z);
  if (object.turned > since) update.add_yaw(object.value.yaw);
  if (object.hurt > since) update.add_health(object.value.health);
  if (since == 0) update.add_state(object.value.state);
  return update.Finish();
}

}  // namespace bench::plain
