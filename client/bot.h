#pragma once

#include <unordered_map>
#include <vector>

#include "client/behaviour.h"
#include "client/surroundings.h"

namespace replicate::client {

// Plays any game at random, at about the pace of a person.
class Bot : public Behaviour {
 public:
  Bot(const SchemaIndex& index, Client& client, std::uint64_t seed) : index_(index), client_(client), random_(seed) {}

  void on(const rep_client_notice& notice) override;
  void step(Step step) override;

 private:
  void set_inputs();
  void send_message();
  const Type& next_message_type();

  const SchemaIndex& index_;
  Client& client_;
  Random random_;
  // Seconds. The clock adds up the steps.
  double clock_ = 0;
  double next_message_ = 0;
  std::unordered_map<rep_id, double> next_input_;
  // Messages are drawn without putting back, so that every type is sent regularly.
  std::vector<const Type*> shuffle_bag_;
};

}  // namespace replicate::client
