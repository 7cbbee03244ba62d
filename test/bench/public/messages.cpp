#include "bench/public/messages.h"

#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "bench/public/geometry.h"
#include "bench/public/rounding.h"
#include "bench/public/scenes.h"

namespace bench::public_scenes {
namespace {

namespace net = scenes::net;

constexpr int kTickRate = 30;
constexpr std::size_t kObjects = 100;
// Long enough for an unreliable message to arrive at the longest round trip, if it ever will.
constexpr int kDrainTicks = 3 * kTickRate;

// What the four games share: the objects at rest, and the order of a measurement.
class MessageGame : public Game {
 public:
  explicit MessageGame(const Conditions& conditions)
      : match_(net::schema(), kTickRate, conditions), random_(conditions.seed) {
    for (std::size_t i = 0; i < kObjects; ++i) {
      const net::Mover mover{to_net(random_in_cube(random_) * 100), to_net(Rotation{})};
      objects_.push_back(match_.world().spawn(mover));
    }
  }

  Totals run(int seconds) {
    match_.play(*this, kWarmUpSeconds * kTickRate);
    sending_ = true;
    match_.measure(*this, seconds * kTickRate);
    sending_ = false;
    match_.play(*this, kDrainTicks);
    match_.play_until(
        *this, [&] { return all_arrived(); }, "a message or an input that was sent did not arrive");
    return match_.totals();
  }

  // Every game's host accepts requests, although only one game sends any.
  virtual rep::VerdictFor<net::Throw> on(rep::From<net::Throw> /*request*/) { return rep::accept; }
  virtual void on(rep::Outcome<net::Throw> /*outcome*/) {}
  virtual void on(const net::Flash& /*effect*/) {}
  virtual void on(const net::Hit& /*event*/) {}

  void host_step(rep::Step /*step*/) override {
    rep::World world = match_.world();
    net::dispatch(world, *this);
    act_on_host(world);
  }
  void client_frame() override { net::dispatch(match_.client(), *this); }

 protected:
  virtual void act_on_host(rep::World /*world*/) {}
  virtual bool all_arrived() const = 0;

  void check(bool right, const char* fault) {
    if (!right) throw std::runtime_error(fault);
    ++match_.totals().checked;
  }

  Match match_;
  Random random_;
  std::vector<rep::Id<net::Mover>> objects_;
  bool sending_ = false;
};

class Effects : public MessageGame {
 public:
  using MessageGame::MessageGame;
  using MessageGame::on;

  void on(const net::Flash& effect) override {
    check(!on_their_way_.extract(effect.brightness).empty(), "the client heard an effect that the host did not send");
  }

 private:
  void act_on_host(rep::World world) override {
    for (std::size_t i = 0; sending_ && i < kObjects; ++i) {
      const net::Flash effect{.brightness = static_cast<float>(random_.between(0, 1))};
      world.send(rep::everyone, effect);
      on_their_way_.insert(effect.brightness);
      ++match_.totals().items;
    }
  }
  bool all_arrived() const override { return on_their_way_.empty() || !match_.lossless(); }

  std::multiset<float> on_their_way_;
};

class Events : public MessageGame {
 public:
  using MessageGame::MessageGame;
  using MessageGame::on;

  void on(const net::Hit& event) override {
    check(!on_their_way_.empty() && event.target == on_their_way_.front() && event.damage == kDamage,
          "the client heard an event other than the next that the host sent");
    on_their_way_.pop_front();
  }

 private:
  static constexpr std::uint8_t kDamage = 7;

  void act_on_host(rep::World world) override {
    for (const rep::Id<net::Mover> object : objects_) {
      if (!sending_ || !random_.chance(0.1)) continue;
      world.send(rep::everyone, net::Hit{.target = object, .damage = kDamage});
      on_their_way_.push_back(object);
      ++match_.totals().items;
    }
  }
  bool all_arrived() const override { return on_their_way_.empty(); }

  std::deque<rep::Id<net::Mover>> on_their_way_;
};

class Requests : public MessageGame {
 public:
  using MessageGame::MessageGame;
  using MessageGame::on;

  void client_step(rep::Step /*step*/) override {
    if (!sending_) return;
    const net::Throw request{.target = to_net(random_in_cube(random_)), .power = 0.5F};
    const rep::Ticket ticket = match_.client().send(request);
    sent_[ticket.id] = request;
    unanswered_.insert(ticket.id);
    ++match_.totals().items;
  }

  rep::VerdictFor<net::Throw> on(rep::From<net::Throw> request) override {
    const auto sent = sent_.extract(request.ticket.id);
    check(!sent.empty() && position_rounds_to(sent.mapped().target, request->target, kCentimetre) &&
              rounds_to(sent.mapped().power, request->power),
          "the host heard a request that the client did not send");
    return rep::accept;
  }

  void on(rep::Outcome<net::Throw> outcome) override {
    const bool heard = !sent_.contains(outcome.ticket.id);
    check(unanswered_.erase(outcome.ticket.id) == 1 && (outcome.accepted() ? heard : !match_.lossless()),
          "a request had the wrong outcome");
  }

 private:
  bool all_arrived() const override { return unanswered_.empty(); }

  // Both are by ticket. A request leaves the first when the host hears it.
  std::map<std::uint64_t, net::Throw> sent_;
  std::set<std::uint64_t> unanswered_;
};

class Input : public MessageGame {
 public:
  explicit Input(const Conditions& conditions)
      : MessageGame(conditions),
        avatar_(match_.world().spawn(net::Avatar{}, {.owner = match_.client().connection()})) {}

  // The client steers during the warm-up too, so that the measurement finds it steady.
  void client_step(rep::Step step) override {
    rep::Client& client = match_.client();
    if (!client.owns(avatar_)) return;
    const auto wave = [&](double ticks) {
      return static_cast<float>(std::sin(static_cast<double>(step.tick) / ticks));
    };
    client.set_input(avatar_, {.move = {wave(40), 0, 1}, .yaw = wave(25)});
    given_.insert(values_of(client.input(avatar_)));
    if (sending_) ++match_.totals().items;
  }

 private:
  using Values = std::tuple<float, float, float, float, bool>;
  static Values values_of(const net::Controls& input) {
    return {input.move.x, input.move.y, input.move.z, input.yaw, input.fire};
  }

  // The host makes do with a neutral input when loss leaves it with none.
  void act_on_host(rep::World world) override {
    if (!sending_) return;
    const Values input = values_of(world.input(avatar_));
    check(given_.contains(input) || (!match_.lossless() && input == Values{}),
          "the host used an input that the client did not give");
  }
  bool all_arrived() const override { return !given_.empty(); }

  rep::Id<net::Avatar> avatar_;
  std::set<Values> given_;
};

}  // namespace

Totals play_effects(const Conditions& conditions, int seconds) { return Effects(conditions).run(seconds); }
Totals play_events(const Conditions& conditions, int seconds) { return Events(conditions).run(seconds); }
Totals play_requests(const Conditions& conditions, int seconds) { return Requests(conditions).run(seconds); }
Totals play_input(const Conditions& conditions, int seconds) { return Input(conditions).run(seconds); }

}  // namespace bench::public_scenes
