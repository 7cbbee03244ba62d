// Makes a random hello, input, request or command that the schema allows. A bot makes one each time that it sets an
// input or sends a message, and each client for its hello.
#pragma once

#include <cstddef>
#include <forward_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <replicate/value.h>

#include "client/random.h"
#include "client/schema_index.h"
#include "client/surroundings.h"

namespace replicate::client {

// Owns the value and all that the value points to. Strings, vectors and collections are short, to fit one packet.
class RandomValue {
 public:
  // With `surroundings`, references name objects that the bot holds, and positions mostly lie near it. Without,
  // references are null.
  RandomValue(const Schema& schema, const Type& type, Random& random, const Surroundings* surroundings = nullptr);
  RandomValue(const RandomValue&) = delete;
  RandomValue& operator=(const RandomValue&) = delete;

  const void* data() const { return value_.data(); }

 private:
  std::byte* allocate(std::size_t size);
  bool take_room(std::size_t size);
  void fill(const Layout& layout, void* value, const Variable* key = nullptr);
  void fill(const Variable& variable, std::byte* at);
  void fill_string(const VariableInfo& info, std::byte* at);
  void fill_vector(const Variable& variable, std::byte* at);
  void fill_collection(const Variable& variable, rep_collection** field);
  void* add_keyed_entry(const Variable& map, const Variable& key, rep_collection** field);
  std::string_view make_word(const VariableInfo& info);
  std::uint8_t choose_part(const Layout& layout, const Variable& selector);
  std::size_t choose_count(const Variable& variable);
  void place_positions(const Layout& layout, std::byte* value);
  void place_near(std::span<const Variable> parts, std::byte* value);

  Random& random_;
  const Surroundings* surroundings_;
  std::optional<Position> here_;                      // Where positions gather, if anywhere.
  std::size_t room_ = 0;                              // The bytes that are left for optional parts and elements.
  unsigned depth_ = 0;                                // The vectors and collections around what is being filled.
  std::forward_list<std::vector<std::byte>> blocks_;  // What the value borrows.
  Value value_;
};

}  // namespace replicate::client
