#include "client/bot.h"

#include <algorithm>

#include "client/random_value.h"

namespace replicate::client {

void Bot::on(const rep_client_notice& notice) {
  if (notice.kind == REP_CLIENT_NOTICE_VANISHED) next_input_.erase(notice.id);
}

void Bot::step(Step step) {
  if (step.replay) return;
  clock_ += step.dt;
  set_inputs();
  if (client_.ready() && clock_ >= next_message_ && !index_.sendable().empty()) {
    next_message_ = clock_ + random_.between(0.1, 0.5);
    send_message();
  }
}

void Bot::set_inputs() {
  for (const AnyId id : client_.owned()) {
    const rep_type input = index_[rep_client_type_of(client_.handle(), id.bits)].info.input;
    if (input == 0 || clock_ < next_input_[id.bits]) continue;
    next_input_[id.bits] = clock_ + random_.between(0.3, 2);
    const Surroundings surroundings(index_, client_, random_);
    const RandomValue value(index_.schema(), index_[input], random_, &surroundings);
    rep_client_set_input(client_.handle(), id.bits, input, value.data());
  }
}

// Sends a random message. The bot mostly passes over one that refers to a type of object that it does not hold. So a
// bot that holds nothing soon finds the message that gets it into the game.
void Bot::send_message() {
  const Surroundings surroundings(index_, client_, random_);
  const auto held = [&](rep_type target) { return surroundings.holds(target); };
  const Type* type = &next_message_type();
  while (!std::ranges::all_of(type->targets, held) && random_.chance(0.95)) type = &next_message_type();
  const RandomValue value(index_.schema(), *type, random_, &surroundings);
  rep_client_send(client_.handle(), type->info.type, value.data());
}

const Type& Bot::next_message_type() {
  if (shuffle_bag_.empty()) shuffle_bag_ = index_.sendable();
  std::swap(shuffle_bag_[random_.up_to(shuffle_bag_.size() - 1)], shuffle_bag_.back());
  const Type& type = *shuffle_bag_.back();
  shuffle_bag_.pop_back();
  return type;
}

}  // namespace replicate::client
