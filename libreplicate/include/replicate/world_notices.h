// The notices that `dispatch` passes to the host's `on` handlers in each step, and the verdicts that those handlers
// return.
#pragma once

#include <cstdint>
#include <type_traits>

#include <replicate/base.h>
#include <replicate/id.h>
#include <replicate/traits.h>

namespace replicate {

// Names a hello, request or command that awaits its verdict. Keep it to answer later, with `World::answer`.
template <class T>
struct Pending {
  Connection sender;
  Ticket ticket;
};

// A hello, request or command, already checked against the schema's ranges and lengths. The message lasts until the
// handler returns.
template <class T>
struct From : Pending<T> {
  const T& message;

  const T* operator->() const { return &message; }
  const T& operator*() const { return message; }
};

// The hello was accepted, or the schema has none.
struct Joined {
  Connection connection;
};

// The client holds every object in its space whose audience is everyone. It comes again after each travel.
struct Loaded {
  Connection connection;
};

// A connection's link is down. Until Returned or Left follows, the connection keeps its objects, and its events wait.
// This happens only if the host has a grace period.
struct Away {
  Connection connection;
  Error error;
};

// A connection that was away has resumed.
struct Returned {
  Connection connection;
};

// A connection has ended. The objects that it still owns when this step ends are destroyed, unless the host has
// `keep_owned` and the connection has a user.
struct Left {
  Connection connection;
  Error error;
};

inline constexpr struct Accept {
} accept;

// A handler returns this to say that the game will call `World::answer` later. If it has not done so within the host's
// `verdict_timeout`, the host refuses the message.
inline constexpr struct Defer {
} defer;

template <class Reason>
struct Refuse {
  std::int64_t reason = 0;
};

template <class Reason>
  requires std::is_enum_v<Reason>
constexpr Refuse<Reason> refuse(Reason reason) {
  return {static_cast<std::int64_t>(reason)};
}

// Refuses a message whose table names no refusal enum.
constexpr Refuse<void> refuse() { return {}; }

// What the handler of a hello, request or command returns: `accept`, `refuse(reason)` or `defer`.
template <class Reason = void>
class [[nodiscard]] Verdict {
 public:
  constexpr Verdict(Accept /*accept*/) : accepted_(true) {}
  constexpr Verdict(Defer /*defer*/) : deferred_(true) {}
  constexpr Verdict(Refuse<Reason> refusal) : reason_(refusal.reason) {}

  constexpr bool accepted() const { return accepted_; }
  constexpr bool deferred() const { return deferred_; }
  constexpr std::int64_t reason() const { return reason_; }

 private:
  bool accepted_ = false;
  bool deferred_ = false;
  std::int64_t reason_ = 0;
};

template <class T>
using VerdictFor = Verdict<typename Traits<T>::Refusal>;

}  // namespace replicate
