// The notices that `dispatch` passes to a client's `on` handlers, after `receive` in each frame. Whatever a notice
// refers to lasts until its handler returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>

#include <replicate/base.h>
#include <replicate/c/client.h>
#include <replicate/id.h>
#include <replicate/traits.h>

namespace replicate {

// The host let this client in.
struct Connected {
  Connection connection;
};

// The client holds every object in its space whose audience is everyone. It comes again after each travel.
struct Ready {};

// The host has moved this client to another space. The objects of the old one have vanished, and none of the new one
// has appeared yet.
struct Traveled {
  Space space;
};

// The link is down, and the client is trying to resume the connection. Until Resumed or Disconnected follows, the
// client keeps its replicas, and its commands wait. This happens only if the host has a grace period.
struct Interrupted {
  Error error;
};

// The connection carries on after Interrupted.
struct Resumed {};

// The last notice of a connection, or of an attempt that failed.
struct Disconnected {
  Error error;
};

namespace detail {

// What all notices about an object share. `->` and `*` reach the object's fields.
template <class T>
struct ObjectNotice {
  Id<T> id;
  const T& value;

  const T* operator->() const { return &value; }
  const T& operator*() const { return value; }
};

// Whether a field of `value` has its bit set in `fields`.
template <class T, class Field>
bool has_field(const std::uint64_t* fields, const T& value, Field T::*member) {
  const auto offset =
      static_cast<std::size_t>(reinterpret_cast<const char*>(&(value.*member)) - reinterpret_cast<const char*>(&value));
  std::size_t index = 0;
  while (Traits<T>::offsets[index] != offset) ++index;
  return (fields[index / 64] >> (index % 64) & 1U) != 0;
}

// Finds the `changes` of map.h or sequence.h, which a member function of the same name would hide.
template <class Field>
auto changes_between(const Field& before, const Field& after) {
  return changes(before, after);
}

}  // namespace detail

// The client has gained a replica of an object. For any one object, Appeared and Vanished alternate.
template <Object T>
struct Appeared : detail::ObjectNotice<T> {};

// A field of an object has changed. If the table marks some fields `notify`, only changes to those fire this.
template <Object T>
struct Changed : detail::ObjectNotice<T> {
  const T& before;
  // One bit for each field, which `changed` reads.
  const std::uint64_t* fields;

  // Whether one field has changed: `if (chest.changed(&Chest::open))`.
  template <class Field>
  bool changed(Field T::*member) const {
    return detail::has_field(fields, this->value, member);
  }

  // Lists the entries of a Map or Sequence that were added, changed or removed:
  // `for (const auto& change : creature.changes(&Creature::items))`. For one that lies deeper, pass its two states to
  // the free function `changes`.
  template <class Field>
  auto changes(Field T::*member) const {
    return detail::changes_between(before.*member, this->value.*member);
  }

  // Whether an optional field or a union has come, or has gone: `if (creature.added(&Creature::burning))`.
  template <class Field>
  bool added(Field T::*member) const {
    return !(before.*member).has_value() && (this->value.*member).has_value();
  }
  template <class Field>
  bool removed(Field T::*member) const {
    return (before.*member).has_value() && !(this->value.*member).has_value();
  }
};

// The host's state of a predicted object, which `->` reaches, differs from what the client predicted for that tick. The
// steps since then are replayed in this frame.
template <Object T>
struct Corrected : detail::ObjectNotice<T> {
  Tick tick;
  const T& predicted;
  // One bit for each field, which `differs` reads.
  const std::uint64_t* fields;

  // Whether one field was predicted wrongly: `if (car.differs(&Car::velocity))`.
  template <class Field>
  bool differs(Field T::*member) const {
    return detail::has_field(fields, this->value, member);
  }
};

enum class VanishCause {
  Destroyed = REP_VANISH_DESTROYED,
  OutOfView = REP_VANISH_OUT_OF_VIEW,
  Disconnected = REP_VANISH_DISCONNECTED,
  // A predicted spawn gave way to the host's object.
  Matched = REP_VANISH_MATCHED,
  // A predicted spawn ended, and no object came from the host to replace it.
  Unmatched = REP_VANISH_UNMATCHED,
};

// The client has lost its replica of an object. The notice carries its last state, which for a destroyed object is the
// one in which the host destroyed it.
template <Object T>
struct Vanished : detail::ObjectNotice<T> {
  VanishCause cause;
  // If the cause is Matched, this is the host's object, whose Appeared comes next.
  Id<T> successor;
};

// An object that this one refers to has appeared or vanished. `target` is that object, and `present` is true if it has
// appeared.
template <Object T>
struct Rebound : detail::ObjectNotice<T> {
  AnyId target;
  bool present;
};

// How a hello, request or command ended. c/base.h describes each value. The enum is not called Status, because X11 has
// a macro of that name.
enum class OutcomeStatus {
  Accepted = REP_STATUS_ACCEPTED,
  Refused = REP_STATUS_REFUSED,
  Unknown = REP_STATUS_UNKNOWN,
  Paused = REP_STATUS_PAUSED,
  Unanswered = REP_STATUS_UNANSWERED,
  Invalid = REP_STATUS_INVALID,
};

// The one answer to a hello, request or command.
template <class T>
struct Outcome {
  using Reason =
      std::conditional_t<std::is_void_v<typename Traits<T>::Refusal>, std::monostate, typename Traits<T>::Refusal>;

  Ticket ticket;
  OutcomeStatus status;
  // The game's reason. It is set only if the status is Refused.
  std::optional<Reason> refusal;

  bool accepted() const { return status == OutcomeStatus::Accepted; }
};

}  // namespace replicate
