// The `state` fuzz target. An honest host and an honest client play, and the input chooses how the objects move and
// what happens to the packets. In every frame, each value that the client has decoded must be the host's.
#include <array>
#include <cmath>

#include <fuzz.net.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>
#include <replicate/value.h>

#include "fuzz/arena.h"
#include "fuzz/seeded_random.h"
#include "fuzz/target.h"
#include "support/random.h"

namespace fuzz {
namespace {

using std::chrono::milliseconds;

// An object's state follows from its phase, which it carries. Every move changes every number that ever changes, so
// even under loss a replica must be exactly the state of its phase.
net::Sampler sampler_at(std::uint64_t phase) {
  const auto time = static_cast<float>(phase);
  net::Sampler sampler;
  sampler.at = {time, -0.37F * time, time * time};
  sampler.depth = std::sqrt(static_cast<double>(phase));
  sampler.numbers.u64 = phase;
  sampler.numbers.i64 = -static_cast<std::int64_t>(phase << 29U);
  sampler.numbers.i32 = static_cast<std::int32_t>(phase % 5001);
  sampler.numbers.i16 = -10;
  sampler.numbers.only = 3;
  sampler.numbers.fine = static_cast<double>(phase % 1999) - 999.25;
  sampler.pose.offset.x = 0.05F * static_cast<float>(phase % 161) - 4;
  sampler.pose.yaw = 360.0F / 256 * static_cast<float>(phase % 256);
  sampler.pose.turn = {0.6F * std::sin(0.02F * time), 0, 0.8F * std::sin(0.02F * time), std::cos(0.02F * time)};
  return sampler;
}

class StateMatch {
 public:
  // The setup's two lowest bits choose the wire level, and the others the latency.
  explicit StateMatch(unsigned setup)
      : host_(arena_schema(), {.timeout = milliseconds(3000), .log = checking_log(), .grace = milliseconds(90000)}),
        link_({.latency = milliseconds(setup / 4 * 4)}, 1),
        client_(arena_schema(),
                {.timeout = milliseconds(3000), .log = checking_log(), .wire_level = setup % 4 == 0 ? 1U : 2U}) {
    for (Mover& mover : movers_) replace(mover);
    link_.set_filter([this](const rep::SimulatedPacket& packet) { return fate_of(packet); });
    client_.connect(link_.to(host_.local()), sample<net::Hello>());
    while (!client_.ready() && frame_ < kMostFrames) run_frame();
    require(client_.ready(), "the client did not join");
  }

  // A byte's three highest bits say what happens, and the others how much. Frames then pass.
  void play(unsigned byte) {
    if (frame_ >= kMostFrames) return;
    const unsigned amount = byte % 32;
    Mover& mover = movers_[amount % movers_.size()];
    switch (byte / 32) {
      case 0:
        replies_lost_until_ = frame_ + 4 * amount;
        break;
      case 1:
        state_lost_until_ = frame_ + amount;
        break;
      case 2:
        disorder_ = amount;
        break;
      case 3:
        mover.stride = amount < movers_.size() ? 0 : (mover.stride + amount) % 32;
        break;
      case 4:
        disturb(mover, amount / movers_.size());
        break;
      case 5:
        world().set_budget(client_.connection(), 32 + 2 * amount * amount);
        break;
      default:
        for (unsigned i = 0; i < byte % 64; ++i) run_frame();
    }
    run_frame();
  }

  // Once the objects rest and the link delivers, the client must catch up.
  void finish() {
    replies_lost_until_ = state_lost_until_ = disorder_ = 0;
    for (Mover& mover : movers_) mover.stride = 0;
    const auto is_current = [&](const Mover& mover) {
      return client_.holds(mover.id) && client_.latest(mover.id)->numbers.u64 == mover.phase;
    };
    for (const unsigned end = frame_ + 2 * kMostFrames; !std::ranges::all_of(movers_, is_current); run_frame()) {
      require(frame_ < end, "the client never caught up");
    }
  }

 private:
  static constexpr unsigned kMostFrames = 400;

  struct Mover {
    rep::Id<net::Sampler> id;
    std::uint64_t phase = 1;
    unsigned stride = 3;
  };

  rep::World world() { return host_.world(); }

  // Some of the objects are in a group.
  void replace(Mover& mover) {
    if (mover.id) world().destroy(mover.id);
    mover.id = world().spawn(sampler_at(mover.phase), {.group = &mover < &movers_[2] ? 1U : 0U});
    if (client_.ready()) world().show(mover.id, client_.connection());
  }

  void disturb(Mover& mover, std::size_t how) {
    if (how == 0) return replace(mover);
    if (how == 1) return client_.resync(mover.id);
    if (how == 2) world().teleport(mover.id);
    *world().edit(mover.id) = sampler_at(mover.phase += 1009);
  }

  rep::PacketFate fate_of(const rep::SimulatedPacket& packet) {
    if (frame_ < (packet.direction == rep::Direction::ToHost ? replies_lost_until_ : state_lost_until_))
      return {.drop = true};
    if (fates_.below(64) >= disorder_) return {};
    return {.drop = fates_.chance(0.4), .delay = milliseconds(fates_.below(150)), .copies = fates_.below(2)};
  }

  void run_frame() {
    ++frame_;
    host_.receive(clock_.advance(milliseconds(34)));
    for ([[maybe_unused]] const rep::Step each : host_.steps()) step();
    host_.flush();
    client_.receive(clock_.now());
    for (auto notice = rep::detail::sized<rep_client_notice>(); rep_client_poll(client_.handle(), &notice);) {
      require(notice.kind != REP_CLIENT_NOTICE_DISCONNECTED, "the connection ended", rep::detail::view(notice.reason));
      if (notice.kind != REP_CLIENT_NOTICE_APPEARED && notice.kind != REP_CLIENT_NOTICE_CHANGED) continue;
      const auto& decoded = *static_cast<const net::Sampler*>(notice.value);
      if (decoded != rep::rounded(sampler_at(decoded.numbers.u64))) fail("a value is wrong", rep::to_json(decoded));
    }
    client_.flush();
  }

  void step() {
    for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world().handle(), &notice);) {
      if (notice.kind == REP_WORLD_NOTICE_MESSAGE) {
        rep_world_answer(world().handle(), notice.connection, notice.ticket, true, 0);
      } else if (notice.kind == REP_WORLD_NOTICE_JOINED) {
        for (const Mover& mover : movers_) world().show(mover.id, rep::Connection{notice.connection});
      }
    }
    for (Mover& mover : movers_) {
      if (mover.stride != 0) *world().edit(mover.id) = sampler_at(mover.phase += mover.stride);
    }
  }

  SeededRandom secrets_{1};
  support::TestRandom fates_{1};
  unsigned frame_ = 0;
  unsigned replies_lost_until_ = 0;
  unsigned state_lost_until_ = 0;
  unsigned disorder_ = 0;  // So many packets in 64 are lost, delayed or repeated.
  std::array<Mover, 8> movers_;
  rep::VirtualClock clock_;
  rep::Host host_;
  rep::SimulatedLink link_;
  rep::Client client_;
};

void run_state(Bytes input) {
  if (input.empty()) return;
  StateMatch match(input[0]);
  for (const std::uint8_t byte : input.subspan(1)) match.play(byte);
  match.finish();
}

std::vector<Buffer> state_seeds() {
  support::TestRandom random(1);
  std::vector<Buffer> seeds(40, Buffer(48));
  for (Buffer& seed : seeds) std::ranges::generate(seed, [&] { return random.byte(); });
  return seeds;
}

}  // namespace

Target state_target() { return {"state", run_state, state_seeds}; }

}  // namespace fuzz
