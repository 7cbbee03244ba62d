#include "sim/scenario/peer.h"

#include <gtest/gtest.h>

namespace scenario {

void Peer::run_frame(rep::Time now) {
  if (stalled) return;
  client.receive(now);
  net::dispatch(client, *this);
  for ([[maybe_unused]] const rep::Step step : client.steps()) {
    if (steer) steer();
  }
  client.flush();
}

void Peer::drop(rep::Direction direction) {
  link.set_filter([direction](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.drop = packet.direction == direction && packet.traffic != rep::Traffic::Reliable};
  });
}

void Peer::on(rep::Connected notice) { connection_ = notice.connection; }
void Peer::on(rep::Ready /*notice*/) { ++times_ready; }
void Peer::on(const net::Spark& effect) {
  sparks.push_back(effect.n);
  spark_bytes[effect.n].assign(effect.bytes.begin(), effect.bytes.end());
}

void Peer::on(const rep::Disconnected& notice) {
  EXPECT_TRUE(announced_.empty()) << "Disconnected came before every replica had vanished";
  ended = notice.error;
}

void Peer::on(const net::News& event) {
  news.push_back({event.n, announced_.contains(event.about), {event.bytes.begin(), event.bytes.end()}});
}

void Peer::fail_for_lack_of(rep::AnyId object) { ADD_FAILURE() << "the client does not hold " << object.bits; }

void Peer::appear(rep::AnyId object, int a) {
  EXPECT_TRUE(announced_.insert(object).second) << object.bits << " appeared twice";
  story[object].push_back("appeared " + std::to_string(a));
}

void Peer::change(rep::AnyId object, int before, int a) {
  EXPECT_TRUE(announced_.contains(object)) << object.bits << " changed while it was absent";
  story[object].push_back("changed " + std::to_string(before) + ">" + std::to_string(a));
}

void Peer::vanish(rep::AnyId object, int a, rep::VanishCause cause) {
  EXPECT_EQ(announced_.erase(object), 1U) << object.bits << " vanished while it was absent";
  const char* why = cause == rep::VanishCause::Destroyed   ? "destroyed "
                    : cause == rep::VanishCause::OutOfView ? "out of view "
                                                           : "disconnected ";
  story[object].push_back(why + std::to_string(a));
}

void Peer::answer(rep::Ticket ticket, Answer given) {
  // Every hello has ticket 0.
  const bool first = answers.insert_or_assign(ticket, given).second;
  EXPECT_TRUE(first || ticket.id == 0) << "ticket " << ticket.id << " was answered twice";
}

}  // namespace scenario
