// A bot that plays any game at random, at about the pace of a person. In the client's steps it now and then sets new
// inputs for the objects that it owns, and sends a request or a command.
#pragma once

#include <unordered_map>
#include <vector>

#include "client/behaviour.h"
#include "client/surroundings.h"

namespace replicate::client {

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
  // These times are in seconds. The clock is the sum of the steps so far.
  double clock_ = 0;
  double next_message_ = 0;
  std::unordered_map<rep_id, double> next_input_;  // When each owned object's input next changes.
  // The types of message that have not been drawn in this round. Drawing without replacement gives every type its turn.
  std::vector<const Type*> shuffle_bag_;
};

}  // namespace replicate::client
