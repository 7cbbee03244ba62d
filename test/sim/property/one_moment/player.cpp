#include "sim/property/one_moment/player.h"

namespace one_moment {

using namespace std::chrono_literals;

Player::Player(Model& model, std::size_t index, const rep::Endpoint& host, std::uint64_t seed, std::uint32_t wire_level)
    : model_(&model),
      index_(index),
      random_(seed),
      link_(random_conditions(), seed),
      client_(net::schema(), {.encoding = random_.chance(0.75) ? rep::Encoding::Packed : rep::Encoding::Tables,
                              .wire_level = wire_level}),
      screen_(model, client_, index),
      handlers_(model, screen_, index) {
  client_.connect(link_.to(host));
}

rep::LinkConditions Player::random_conditions() {
  const rep::Time latency = random_.one_of({5ms, 40ms, 90ms});
  if (model_->setting.steady_link) return {.latency = latency};
  return {.latency = latency,
          .jitter = random_.one_of({0ms, 15ms, 60ms}),
          .loss = random_.one_of({0.0, 0.03, 0.1, 0.25}),
          .duplicates = random_.one_of({0.0, 0.1})};
}

void Player::calm_down() {
  calm_ = true;
  if (!model_->setting.steady_link) link_.set({.latency = 40ms});
}

void Player::switch_a_pawn() {
  std::vector<rep::AnyId> pawns;
  for (const auto [id, pawn] : client_.latest<net::Pawn>()) pawns.push_back(id);
  if (pawns.empty()) return;
  const rep::AnyId id = random_.pick(pawns);
  client_.set_predicted(id, random_.chance(0.5));
  model_->objects.at(id.bits).sights[index_].switched = model_->tick;
}

void Player::step(const rep::Step& step) {
  for (auto [id, pawn] : client_.predicted<net::Pawn>()) drive(pawn);
  if (step.replay || client_.latest(rep::Id<net::Pawn>{pawn_}) == nullptr) return;
  client_.set_input(rep::Id<net::Pawn>{pawn_}, {++input_});
  if (calm_ || !random_.chance(4.0 / model_->setting.tick_rate)) return;
  const auto serial = static_cast<std::uint32_t>(model_->shots.size());
  model_->shots.push_back({index_, model_->now, pawn_, input_, {}, client_.shown_time()});
  if (random_.chance(0.5)) {
    client_.send(net::Shot{serial});
  } else {
    client_.send(net::Order{serial});
  }
}

void Player::play_frame() {
  client_.receive(model_->now);
  auto notice = rep::detail::sized<rep_client_notice>();
  while (rep_client_poll(client_.handle(), &notice)) handlers_.handle(notice);
  const double seconds = std::chrono::duration<double>(frame_length_).count();
  if (!calm_ && random_.chance(seconds / 2)) switch_a_pawn();
  const std::size_t first_shot = model_->shots.size();
  for (const rep::Step each : client_.steps()) step(each);
  client_.flush();
  screen_.check();
  for (std::size_t i = first_shot; i < model_->shots.size(); ++i) model_->shots[i].shown = screen_.settled_objects();

  next_frame_at_ += frame_length_;
  if (calm_ || model_->setting.steady_link) return;
  if (random_.chance(seconds / 10)) next_frame_at_ += 200ms;
  if (random_.chance(seconds / 10)) link_.set(random_conditions());
}

}  // namespace one_moment
