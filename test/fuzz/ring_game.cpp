#include "fuzz/ring_game.h"

#include <algorithm>
#include <bit>
#include <string>

#include "fuzz/arena.h"

namespace fuzz {
namespace {

using Told = rep::RingNotice::Kind;

// A packet's epoch follows its first byte.
constexpr std::size_t kEpochAt = 1;
// A frame with more turns than this would freeze a real game.
constexpr int kMostTurnsInFrame = 20'000;

std::string address_of(std::size_t player) { return "p" + std::to_string(player); }

}  // namespace

RingGame::RingGame(std::uint32_t player, Rules rules) : ring_(arena_schema(), config(rules)) {
  for (std::size_t i = 0; i < networks_.size(); ++i) networks_[i].sent = &outboxes_[i];
  require(!ring_.listen(networks_[0].endpoint(address_of(player))), "a ring cannot listen");
  const Buffer settings(rules.listed ? 3 : 1100, 's');
  const rep::RingSetup setup{.seed = 7, .settings = settings};
  if (rules.listed) {
    std::vector<std::string> addresses;
    for (std::size_t each = 0; each < kPlayers; ++each) addresses.push_back(address_of(each));
    ring_.meet(player, addresses, setup);
  } else if (player == 0) {
    ring_.gather(setup);
  } else {
    ring_.join(address_of(0));
  }
}

rep::RingConfig RingGame::config(Rules rules) {
  // The time-outs are low enough for a short script to pass them.
  return {.build_id = "1",
          .timeout = std::chrono::milliseconds(300),
          .join_timeout = std::chrono::seconds(2),
          .need_majority = rules.need_majority,
          .no_playout = rules.no_playout,
          .dial = [this](std::string_view address) { return dial(address); },
          .log = checking_log()};
}

rep::Endpoint RingGame::dial(std::string_view address) {
  check_printable(address, "an address to dial");
  for (std::size_t player = 0; player < kPlayers; ++player) {
    if (address == address_of(player)) return networks_[1 + player].endpoint();
  }
  return rep::transport_endpoint(
      "nowhere", [](const auto& /*options*/, auto& /*transport*/) { return rep::Error(rep::Code::Unreachable, ""); });
}

Op RingGame::relative(Op packet) const {
  for (std::size_t i = 0; i < epoch_.size() && kEpochAt + i < packet.bytes.size(); ++i) {
    packet.bytes[kEpochAt + i] ^= epoch_[i];
  }
  return packet;
}

void RingGame::play(const Op& op) {
  random_.activate();
  if (op.kind == Op::Kind::Act) return act(static_cast<Act>(op.argument % kActs));
  if (op.kind == Op::Kind::Frame) return run_frame(op);
  const std::size_t peer = op.peer % (ScriptedNetwork::kPeers + kPlayers);
  networks_[peer < ScriptedNetwork::kPeers ? 0 : 1 + peer - ScriptedNetwork::kPeers].deliver(relative(op));
}

void RingGame::act(Act act) {
  switch (act) {
    case Act::Start:
      return ring_.start();
    case Act::Finish:
      return ring_.finish();
    case Act::Diverge:
      ++salt_;
      return;
    case Act::Lag:
      lagging_ = !lagging_;
      return;
  }
}

void RingGame::run_frame(const Op& frame) {
  net::Steer steer = sample<net::Steer>();
  steer.jump = tick_ % 3 == 0;
  ring_.set_input(steer);
  ring_.receive(networks_[0].advance(frame));
  if (!lagging_) {
    int turns = 0;
    for (const rep::Turn<net::Steer> turn : ring_.turns()) {
      require(++turns <= kMostTurnsInFrame, "a frame has too many turns");
      check(turn);
      ring_.set_hash(turn.present + salt_);
    }
  }
  ring_.flush();
  while (const std::optional<rep::RingNotice> notice = ring_.poll()) check(*notice);
  require(was_told(Told::Ended) == (ring_.state() == rep::RingState::Ended), "the notices and the state disagree");
  collect();
}

void RingGame::collect() {
  sent_.clear();
  for (std::size_t i = 0; i < outboxes_.size(); ++i) {
    for (Op& op : outboxes_[i]) {
      if (i != 0) op.peer = static_cast<std::uint8_t>(ScriptedNetwork::kPeers + i - 1);
      if (op.bytes.size() >= kEpochAt + epoch_.size() && op.argument == REP_TRAFFIC_STATE) {
        std::copy_n(&op.bytes[kEpochAt], epoch_.size(), epoch_.begin());
      }
      sent_.push_back(std::move(op));
    }
    outboxes_[i].clear();
  }
}

void RingGame::check(const rep::Turn<net::Steer>& turn) {
  const rep::RingMatch match = ring_.match();
  require(match.player < match.players && match.players <= rep::kMaxRingPlayers, "the match makes no sense");
  if (tick_ == 0) present_ = (1U << match.players) - 1;
  require(turn.tick == ++tick_, "a tick is out of order");
  require(turn.inputs.size() == match.players && (turn.present & ~present_) == 0, "a player has appeared");
  require(turn.has(match.player), "a turn lacks the player that takes it");
  present_ = turn.present;
  for (std::size_t player = 0; player < turn.inputs.size(); ++player) {
    arena_validator().check(rep::Traits<net::Steer>::type, &turn.inputs[player]);
    require(turn.has(player) || !turn.inputs[player].jump, "a player that is gone has pressed a button");
  }
  ++heard_;
}

void RingGame::check(const rep::RingNotice& notice) {
  const rep::RingMatch match = ring_.match();
  check_printable(notice.error.message(), "a notice's reason");
  require(!was_told(Told::Ended), "a notice follows the end");
  if (notice.kind != Told::Ended) {
    require(was_told(Told::Started) != (notice.kind == Told::Started), "a match must start once, and first");
    require(notice.player < match.players, "a notice names no player");
    require(match.setup.tick_rate >= 1 && match.setup.tick_rate <= 1000, "the tick rate is out of range");
    require(match.setup.settings.size() <= REP_MAX_RING_SETTINGS_SIZE, "the settings are too long");
  }
  if (notice.kind == Told::PlayerLeft) {
    const std::uint32_t leaver = 1U << notice.player;
    require(notice.player != match.player && (left_ & leaver) == 0, "a player left twice, or is this one");
    left_ |= leaver;
  }
  told_ |= 1U << static_cast<unsigned>(notice.kind);
  ++heard_;
}

void RingGame::outlast_silence() {
  // Each frame lasts 100 ms, since a ring takes a longer gap for a pause of its own machine.
  const Op frame{Op::Kind::Frame, 0, 101};
  constexpr int kMostFrames = 600;
  lagging_ = false;
  for (int frames = 0; frames < kMostFrames; ++frames) {
    const rep::Tick before = tick_;
    play(frame);
    if (ring_.state() == rep::RingState::Ended || ring_.state() == rep::RingState::Gathering) return;
    if (tick_ > before && std::has_single_bit(present_)) return;
  }
  fail("a ring that hears nobody neither ends nor plays on");
}

}  // namespace fuzz
