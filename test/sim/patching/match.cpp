#include "match.h"

namespace patching {

Player::Player(const rep::Schema& its_schema, const rep::ClientConfig& config, std::uint64_t seed)
    : schema(its_schema), link({.latency = 30ms}, seed), client(its_schema, config) {
  link.set_filter([this](const rep::SimulatedPacket& packet) {
    if (packet.direction == rep::Direction::ToClient) received.append(packet.bytes.begin(), packet.bytes.end());
    return rep::PacketFate{};
  });
}

void Player::poll() {
  for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client.handle(), &notice);) {
    on_notice(notice);
    if (notice.kind == REP_CLIENT_NOTICE_MESSAGE) messages.push_back(rep::to_json(schema, notice.type, notice.value));
    if (notice.kind == REP_CLIENT_NOTICE_OUTCOME)
      outcomes.push_back(notice.status == REP_STATUS_ACCEPTED ? "accepted"
                                                              : "refused " + std::to_string(notice.refusal));
    if (notice.kind == REP_CLIENT_NOTICE_DISCONNECTED)
      ending = {static_cast<rep::Code>(notice.code), std::string(notice.reason.data, notice.reason.size)};
  }
}

Player& Match::connect(const rep::Schema& schema, const void* hello) {
  const rep::ClientConfig config{.encoding = std::get<0>(GetParam()), .wire_level = level()};
  Player& player = players.emplace_back(schema, config, players.size() + 1);
  rep_client_connect(player.client.handle(), player.link.to(host.local()).handle(), hello);
  return player;
}

Player& Match::join(const rep::Schema& schema) {
  Player& player = connect(schema);
  for (int ticks = 0; ticks < 600 && !player.client.ready() && !player.ending; ++ticks) run(1);
  EXPECT_TRUE(player.client.ready()) << player.ending.message();
  player.outcomes.clear();
  return player;
}

void Match::run(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    host.receive(clock_.advance(rep::Time(1s) / 30 + 1ns));
    for ([[maybe_unused]] const rep::Step step : host.steps()) {
      for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world.handle(), &notice);) {
        if (notice.kind != REP_WORLD_NOTICE_MESSAGE) continue;
        heard.push_back(rep::to_json(v3::schema(), notice.type, notice.message));
        judge(notice);
      }
      on_step();
    }
    host.flush();
    for (Player& player : players) {
      player.client.receive(clock_.now());
      player.poll();
      for ([[maybe_unused]] const rep::Step step : player.client.steps()) player.on_step();
      player.client.flush();
    }
  }
}

std::string wire_name(const testing::TestParamInfo<Match::ParamType>& info) {
  return (std::get<0>(info.param) == rep::Encoding::Packed ? "Packed" : "Tables") +
         std::to_string(std::get<1>(info.param));
}

}  // namespace patching
