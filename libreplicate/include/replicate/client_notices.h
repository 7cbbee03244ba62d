// What `dispatch` hands to the client's game. Whatever a notice refers to lasts until its handler returns.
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

// The client holds every object whose audience is everyone.
struct Ready {};

// The link is down, and the client is trying to resume the connection. It keeps its replicas and its commands wait,
// until Resumed or Disconnected. Only with a host that has a grace period.
struct Interrupted {
  Error error;
};

struct Resumed {};

// The last notice of a connection, or of an attempt that failed.
struct Disconnected {
  Error error;
};

namespace detail {

template <class T>
struct ObjectNotice {
  Id<T> id;
  const T& value;

  const T* operator->() const { return &value; }
  const T& operator*() const { return value; }
};

}  // namespace detail

// For one object, Appeared and Vanished alternate.
template <Object T>
struct Appeared : detail::ObjectNotice<T> {};

// Fires for any field, or where the table marks some `notify`, for those.
template <Object T>
struct Changed : detail::ObjectNotice<T> {
  const T& before;
  const std::uint64_t* fields;

  // `if (chest.changed(&Chest::open))`
  template <class Field>
  bool changed(Field T::*member) const {
    const auto offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&(this->value.*member)) -
                                                 reinterpret_cast<const char*>(&this->value));
    std::size_t index = 0;
    while (Traits<T>::offsets[index] != offset) ++index;
    return (fields[index / 64] >> (index % 64) & 1U) != 0;
  }
};

enum class VanishCause {
  Destroyed = REP_VANISH_DESTROYED,
  OutOfView = REP_VANISH_OUT_OF_VIEW,
  Disconnected = REP_VANISH_DISCONNECTED,
  // A predicted spawn gave way to the host's object,
  Matched = REP_VANISH_MATCHED,
  // or none came.
  Unmatched = REP_VANISH_UNMATCHED,
};

// Carries the last state that the client held.
template <Object T>
struct Vanished : detail::ObjectNotice<T> {
  VanishCause cause;
  // When matched, the host's object, which appears next.
  Id<T> successor;
};

// An object that one of this one's references names has appeared or vanished.
template <Object T>
struct Rebound : detail::ObjectNotice<T> {
  AnyId target;
  bool present;
};

// c/base.h describes each. X11 has a macro with the shorter name.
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
  // Set when the game refused.
  std::optional<Reason> refusal;

  bool accepted() const { return status == OutcomeStatus::Accepted; }
};

}  // namespace replicate
