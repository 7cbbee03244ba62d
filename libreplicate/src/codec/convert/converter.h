// Converts values between a host's schema and an older one that it accepts. The host converts objects as it commits a
// step, its own messages when the game sends them, and a client's messages and inputs before the game reads them.
//
// A field that only the target has keeps its default. Where the target's schema does not know a value, an enum takes
// the field's default, flags lose the unknown bits, a union holds no member, and a map leaves the entry out.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/arena.h"
#include "codec/convert/plan.h"
#include "codec/state/change_record.h"
#include "codec/value/operations.h"

namespace replicate::impl {

// What `convert_object` remembers of an object, so that it can find what has changed since: the struct, with a share of
// each of its collections.
class LastConverted {
 public:
  // Null before the first call of `keep`.
  const void* get() const { return value_.get(); }
  void keep(const Layout& layout, const void* value);

 private:
  OwnedStruct value_;
};

// Converts one table that has a kind.
class Conversion {
 public:
  Conversion(const Type& source, const Type& target, const TablePlan& plan);

  const Type& source() const { return *source_; }
  const Type& target() const { return *target_; }
  // Whether `convert_object` needs a LastConverted, because the type has vectors or collections.
  bool converts_in_part() const { return in_part_; }

  // Brings `to` up to date with an object whose record has just been committed in the tick `now`. Of vectors and
  // collections it converts only what has changed since `last`.
  void convert_object(const void* from, const ChangeRecord& record, Stamp now, LastConverted* last, void* to) const;
  // Converts an object that has no record. `to` must hold the defaults.
  void convert_whole(const void* from, void* to) const;
  // `to` must hold the defaults. Its borrowed strings will point into `from`, and its borrowed vectors into the arena.
  // Returns the memory of its elements. If that is more than a message may take, it has left some out.
  std::size_t convert_message(const void* from, void* to, Arena& arena) const;
  // These two take an input's wire value. The first writes to raw memory.
  void convert_input(const Word* words, void* to) const;
  std::vector<Word> convert_words(const Word* words) const;

 private:
  const Type* source_;
  const Type* target_;
  const TablePlan* plan_;
  bool in_part_;
};

// A message in the target's layout. It may point into the original, which must outlive it.
class ConvertedMessage {
 public:
  // The error is REP_OVER_LIMIT, for a message that would take too much memory.
  Error convert(const Conversion& conversion, const void* from);

  // Null if nothing has been converted.
  const void* get() const { return value_.get(); }
  std::size_t size() const { return size_; }

 private:
  Arena arena_;
  OwnedStruct value_;
  std::size_t size_ = 0;
};

// All the conversions in one direction.
class Converter {
 public:
  Converter(const SchemaMatch& match, Direction direction);

  const Schema& target() const { return *target_; }
  // Takes a type of the source's schema. Returns null if the target's lacks it.
  const Conversion* find(const Type& source) const {
    const auto& of_kind = conversions_[static_cast<std::size_t>(source.kind)];
    return source.index < of_kind.size() && of_kind[source.index] ? &*of_kind[source.index] : nullptr;
  }

 private:
  const Schema* target_;
  Plans plans_;
  // By kind, and then by Type::index.
  std::array<std::vector<std::optional<Conversion>>, static_cast<std::size_t>(Kind::Value)> conversions_;
};

}  // namespace replicate::impl
