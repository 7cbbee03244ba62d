// What the writer and the reader of a recording's frames share. A frame tells what one tick changed, as a stream of
// bits that is padded to a whole byte. Objects are named by slots, which are small numbers that the writer reuses.
//
//   frame    changes  removals  spawns  rules  messages  players  sights
//   change   motion  0 | motion  1  teleported:1  variables
//   motion   order number(0), and each component's residual as number(order). It is empty without components.
//   variable its whole value, or if it is indirect its patch
//   removal  destroyed:1
//   spawn    type number(0)  id  for each variable (0 | 1 variable)  (0 | 1 and each component's velocity)
//   rule     owner wide  team number(0)  space number(0)  flags:3
//   message  1  event:1  type number(0)  scope:2  target wide  count number(0)  recipients  size number(4)  bytes
//   player   1  connection wide  (0 | 1 team number(0) space number(0))
//   sight    1  (1 | 0 connection wide)  slot number(12)  entered:1
//
// The first four lists are in rising order of slot, and `variables` in the order of the type's discrete variables. In
// these, each item follows its distance from the one before as number(0), and a distance of 0 ends the list. The other
// lists end with a 0 bit. docs/recordings.md says what each part means.
#pragma once

#include <utility>
#include <vector>

#include <replicate/c/world.h>
#include <boost/container/small_vector.hpp>

#include "codec/bits.h"
#include "codec/state/type_codec.h"

namespace replicate::impl {

// A recording holds at most this many objects at once.
constexpr std::uint32_t kMostRecordedObjects = 1U << 22U;
constexpr unsigned kSlotOrder = 12;
constexpr unsigned kBodySizeOrder = 4;

// What is recorded of the rules by which an object was seen.
struct RecordedRules {
  enum Flag : std::uint8_t {
    kShown = 1,       // It is shown to all.
    kHidden = 2,      // It is hidden from all, or follows a parent that is.
    kRestricted = 4,  // Its audience is a team or an owner, or it follows a parent whose audience is not public.
  };
  static constexpr unsigned kFlagBits = 3;

  bool operator==(const RecordedRules&) const = default;

  rep_connection owner = 0;
  rep_team team = 0;
  rep_space space = 0;
  std::uint8_t flags = 0;
};

struct RecordedPlayer {
  bool operator==(const RecordedPlayer&) const = default;

  rep_team team = 0;
  rep_space space = 0;
};

struct RecordedMessage {
  // The target of Space and Nearby is a space, and that of Watchers an object. Private has none.
  enum class Scope : std::uint8_t { Private, Space, Nearby, Watchers };

  const Type* type = nullptr;
  Scope scope = Scope::Private;
  std::uint64_t target = 0;
  std::vector<rep_connection> recipients;  // In rising order.
  Bytes body;                              // Its values, as codec/packed/whole_values.h packs them.
};

// A number of up to 32 bits within the wire value of a smooth variable. It is reached through the two words that begin
// at `word`, so one word beyond the wire value must be readable.
struct Component {
  Word get(const Word* words) const { return static_cast<Word>(load<std::uint64_t>(words + word) >> shift) & mask; }
  void set(Word* words, Word value) const {
    const std::uint64_t others = load<std::uint64_t>(words + word) & ~(std::uint64_t{mask} << shift);
    store(words + word, others | std::uint64_t{value} << shift);
  }
  // These two convert between a difference, modulo the component's range, and the count 0, -1, 1, -2 and so on.
  Word fold(Word difference) const {
    difference &= mask;
    return (difference << 1U ^ (difference > mask / 2 ? mask : 0)) & mask;
  }
  Word unfold(Word count) const { return (count >> 1U ^ (0 - (count & 1U))) & mask; }

  std::uint32_t word = 0;
  std::uint32_t shift = 0;
  Word mask = 0;
};

// How the objects of one type are recorded.
struct RecordedType {
  explicit RecordedType(const TypeCodec& its_codec);

  const TypeCodec* type_codec;
  std::vector<Component> components;
  std::vector<std::uint32_t> discrete;  // The indices of the variables that are sent and are not smooth.
};

// The result is indexed by Type::index.
std::vector<RecordedType> make_recorded_types(const std::vector<TypeCodec>& type_codecs);

// What both sides remember of an object in order to predict it. A component is expected to change by as much as it did
// in the tick before, and its residual is how far the truth lies from that.
struct RecordedMotion {
  struct Axis {
    Word value = 0;
    Word velocity = 0;
  };

  void start(const RecordedType& type, const Word* words);
  // Call it before each change. An object that did not change in the tick before has no velocity.
  void begin_change(rep_tick tick) {
    if (std::exchange(changed, tick) + 1 == tick) return;
    for (Axis& axis : axes) axis.velocity = 0;
  }

  rep_tick changed = 0;
  boost::container::small_vector<Axis, 4> axes;
};

// Writes or reads the distances of a list of rising numbers.
class Distances {
 public:
  void write(BitWriter& out, std::uint32_t number) { out.put_number(number + 1 - std::exchange(next_, number + 1), 0); }
  static void end(BitWriter& out) { out.put_number(0, 0); }
  // Returns false at the end of the list. It fails the reader if the number is not below `limit`.
  bool read(BitReader& in, std::size_t limit, std::uint32_t& number) {
    const std::uint32_t distance = in.get_number(0);
    if (distance > limit - next_) in.fail();
    if (distance == 0 || !in.ok()) return false;
    next_ += distance;
    number = next_ - 1;
    return true;
  }

 private:
  std::uint32_t next_ = 0;
};

}  // namespace replicate::impl
