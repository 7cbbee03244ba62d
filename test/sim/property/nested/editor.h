// Makes random values of any shape, and random edits to them at the grain of one field or entry. It writes to structs
// as a game does: directly, through paths, and through the functions for vectors, strings and collections.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include <replicate/c/value.h>

#include "sim/property/nested/secrets.h"
#include "sim/property/nested/shape.h"
#include "support/random.h"

namespace nested {

using Random = support::TestRandom;
using Value = std::unique_ptr<rep_value, replicate::detail::Deleter<rep_value_destroy>>;

class Editor {
 public:
  // A host may hold and send values that pass the schema's limits, and a client may not.
  enum class Limits { Kept, Passed };

  Editor(std::uint64_t seed, Limits limits) : random_(seed), limits_(limits) {}
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  // What the value borrows lasts until the next call.
  Value make(const Table& table);
  void edit(const Table& table, void* object);
  // Lets references name this object.
  void add_id(rep_id id) { ids_.push_back(id); }

 private:
  // A struct, or an entry in one.
  struct Place {
    const Shape* shape = nullptr;
    void* value = nullptr;
    Clearance needed;
    unsigned depth = 0;
    int key = -1;  // The index of the variable that is its key in a map.
  };

  Place root(const Table& table, void* value);
  Clearance needed_for(const Place& place, const Variable& variable) const;
  Place inside(const Place& place, const Variable& variable, void* entry) const;
  bool passes_limit(double chance) { return limits_ == Limits::Passed && random_.chance(chance); }

  std::int64_t any_integer(const Variable& variable, Clearance needed);
  double any_real(const Shape& shape, const Variable& variable);
  std::string any_text(const Variable& variable, Clearance needed, bool key);
  std::string any_key(const Place& place, const Variable& map);

  void fill(const Place& place);
  void set(const Place& place, const Variable& variable);
  void set_plain(const Place& place, const Variable& variable);
  void set_text(const Place& place, const Variable& variable);
  void set_elements(const Place& place, const Variable& variable);
  Place add_entry(const Place& place, const Variable& variable);
  Place dig(Place place, unsigned depth);

  void change(const Place& place);
  void set_by_path(const Place& place, const Variable& variable);
  void change_vector(const Place& place, const Variable& variable);
  void change_collection(const Place& place, const Variable& variable);
  void exchange(const Place& place, const Variable& variable);
  void hoist(const Place& place, const Variable& variable);

  Random random_;
  Limits limits_;
  bool in_message_ = false;
  int room_ = 0;  // How many more entries the present value or edit may add.
  std::vector<rep_id> ids_{0};
  std::deque<std::vector<std::uint64_t>> borrowed_;
  // Collections on their way from one field to another. The fields must agree in all of these, or else a marker would
  // come to lie where it tells the wrong clearance.
  using Likeness = std::tuple<const Shape*, int, bool, Clearance>;
  std::map<Likeness, rep_collection*> spares_;
};

}  // namespace nested
