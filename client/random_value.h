// Makes a random hello, input, request or command that the schema allows. A bot makes one each time that it sets an
// input or sends a message, and each client for its hello.
#pragma once

#include <cstddef>
#include <forward_list>
#include <span>
#include <vector>

#include "client/random.h"
#include "client/schema_index.h"
#include "client/surroundings.h"

namespace replicate::client {

// Owns the value and all that the value points to. Strings and vectors are short, to fit one packet.
class RandomValue {
 public:
  // With `surroundings`, references name objects that the bot holds, and positions mostly lie near it. Without,
  // references are null.
  RandomValue(const Type& type, Random& random, const Surroundings* surroundings = nullptr);
  RandomValue(const RandomValue&) = delete;
  RandomValue& operator=(const RandomValue&) = delete;

  const void* data() const { return value_; }

 private:
  std::byte* allocate(std::size_t size);
  void fill(const Layout& layout, std::byte* value);
  void fill(const Variable& variable, std::byte* at);
  void place_near(std::span<const Variable> parts, const Position& here);

  Random& random_;
  const Surroundings* surroundings_;
  std::forward_list<std::vector<std::byte>> blocks_;
  std::byte* value_;
};

}  // namespace replicate::client
