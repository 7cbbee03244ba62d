// The loops behind a schema's generated `dispatch`. A host's game calls that in each step, and a client's game after
// `receive` in each frame. It polls the library for notices, and passes each to the handler's matching `on` overload.
// The loops are compiled into the game and run between calls to the library, so a handler may spawn, destroy, send,
// kick or disconnect.
//
// Every message needs a public `on` overload, or the build fails. Handlers for notices are optional, except that
// Changed<T> needs one if T marks a field `notify`. If the handler also has a catch-all template, its other overloads
// must take their notices by value or by constant reference.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <replicate/client.h>
#include <replicate/traits.h>
#include <replicate/world.h>

namespace replicate::detail {

// Whether the handler has an `on` that accepts this argument.
template <class Handler, class Argument>
concept Takes = requires(Handler& handler) { handler.on(std::declval<Argument>()); };
// Whether that `on` also returns something, such as a verdict.
template <class Handler, class Argument>
concept Judges = Takes<Handler, Argument> && !requires(Handler& handler) {
  { handler.on(std::declval<Argument>()) } -> std::same_as<void>;
};
template <class Handler, class Notice>
concept Handles = Takes<Handler, Notice&&> || Takes<Handler, Notice&>;

// No handler names this type, so one that accepts it must have a catch-all template.
struct NoNotice {};

// Calls the handler's `on` with the notice, in the first form that it accepts. A constant is tried first, because for
// any other form a catch-all `on(auto&&)` would be a better match than `on(const Notice&)`.
template <class Handler, class Notice>
decltype(auto) hand_over(Handler& handler, Notice notice) {
  if constexpr (Takes<Handler, const Notice&>) {
    return handler.on(std::as_const(notice));
  } else if constexpr (Takes<Handler, Notice&&>) {
    return handler.on(std::move(notice));
  } else {
    return handler.on(notice);
  }
}

// Passes on an optional notice, if the handler has an overload for it.
template <class Handler, class Notice>
void offer(Handler& handler, const Notice& notice) {
  if constexpr (Handles<Handler, Notice>) hand_over(handler, notice);
}

inline Error error_of(rep_code code, rep_text reason) { return {static_cast<Code>(code), std::string(view(reason))}; }

// On the host: passes a message of type T to its handler, and answers it with the handler's verdict. A handler that
// returns nothing accepts the message.
template <class T, class Handler>
void deliver(World world, Handler& handler, const rep_world_notice& notice) {
  if constexpr (OfKind<T, Kind::Hello, Kind::Request, Kind::Command>) {
    static_assert(Handles<Handler, From<T>>, "the host's handler needs on(From<T>) for this message");
    const From<T> from{{{notice.connection}, {notice.ticket}}, *static_cast<const T*>(notice.message)};
    if constexpr (std::is_void_v<decltype(hand_over(handler, from))>) {
      static_assert(std::is_void_v<typename Traits<T>::Refusal>,
                    "this message names a refusal enum, so its handler must return a Verdict");
      static_assert(!Judges<Handler, From<T>&> && !Judges<Handler, From<T>&&>,
                    "a catch-all would take this message: have its handler take From<T> or const From<T>&");
      hand_over(handler, from);
      world.answer(from, accept);
    } else {
      world.answer(from, hand_over(handler, from));
    }
  }
}

template <class T, class Handler>
void deliver_object(Handler& handler, const rep_client_notice& notice) {
  static_assert(!Traits<T>::notify || Handles<Handler, Changed<T>>,
                "this object marks a field `notify`, so the client's handler needs on(Changed<T>)");
  static_assert(!Handles<Handler, const T&> || Handles<Handler, NoNotice>,
                "an object never comes bare: handle Appeared<T>, Changed<T> or Vanished<T>");
  const ObjectNotice<T> object{{notice.id}, *static_cast<const T*>(notice.value)};
  if (notice.kind == REP_CLIENT_NOTICE_APPEARED) {
    offer(handler, Appeared<T>{object});
  } else if (notice.kind == REP_CLIENT_NOTICE_CHANGED && (notice.notify || !Traits<T>::notify)) {
    offer(handler, Changed<T>{object, *static_cast<const T*>(notice.before), notice.fields});
  } else if (notice.kind == REP_CLIENT_NOTICE_VANISHED) {
    offer(handler, Vanished<T>{object, static_cast<VanishCause>(notice.cause), {notice.target}});
  } else if (notice.kind == REP_CLIENT_NOTICE_REBOUND) {
    offer(handler, Rebound<T>{object, {notice.target}, notice.present});
  } else if (notice.kind == REP_CLIENT_NOTICE_CORRECTED) {
    offer(handler, Corrected<T>{object, notice.tick, *static_cast<const T*>(notice.before), notice.fields});
  }
}

constexpr bool is_about_an_object(rep_client_notice_kind kind) {
  return kind == REP_CLIENT_NOTICE_APPEARED || kind == REP_CLIENT_NOTICE_CHANGED ||
         kind == REP_CLIENT_NOTICE_VANISHED || kind == REP_CLIENT_NOTICE_REBOUND || kind == REP_CLIENT_NOTICE_CORRECTED;
}

// On a client: passes a notice about type T to its handler. This code is compiled into games, so it must skip the kinds
// of notice that a later library adds.
template <class T, class Handler>
void deliver(Handler& handler, const rep_client_notice& notice) {
  if constexpr (Object<T>) {
    if (is_about_an_object(notice.kind)) deliver_object<T>(handler, notice);
  } else if constexpr (OfKind<T, Kind::Event, Kind::Effect>) {
    static_assert(Handles<Handler, const T&>, "the client's handler needs on(const T&) for this event or effect");
    if (notice.kind == REP_CLIENT_NOTICE_MESSAGE) handler.on(*static_cast<const T*>(notice.value));
  } else if constexpr (OfKind<T, Kind::Hello, Kind::Request, Kind::Command>) {
    if (notice.kind != REP_CLIENT_NOTICE_OUTCOME) return;
    Outcome<T> outcome{{notice.ticket}, static_cast<OutcomeStatus>(notice.status), {}};
    if (outcome.status == OutcomeStatus::Refused) {
      if constexpr (std::is_void_v<typename Traits<T>::Refusal>) {
        outcome.refusal.emplace();
      } else {
        outcome.refusal = static_cast<typename Traits<T>::Refusal>(notice.refusal);
      }
    }
    offer(handler, outcome);
  }
}

// Finds the `deliver` function for a notice's type, by binary search. A fold expression over all of the schema's types
// would test them one by one, and Clang refuses a fold of more than 256.
template <std::size_t count, class... Arguments>
class DispatchTable {
 public:
  struct Entry {
    rep_type type;
    void (*deliver)(Arguments...);
  };
  using Entries = std::array<Entry, count>;

  explicit DispatchTable(const Entries& entries) : entries_(entries) {
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.type < b.type; });
  }

  // Does nothing for a type that is not in the table.
  void deliver(rep_type type, Arguments... arguments) const {
    const auto found =
        std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.type < type; });
    if (found != entries_.end() && found->type == type) found->deliver(arguments...);
  }

 private:
  Entries entries_;
};

// Both loops have internal linkage. So when a game's shared library is reloaded, it gets a new table that points to its
// new handlers.
template <class... T, class Handler>
static void dispatch(TypeList<T...> /*types*/, World world, Handler& handler) {
  using Table = DispatchTable<sizeof...(T), World, Handler&, const rep_world_notice&>;
  static constexpr typename Table::Entries entries{{{Traits<T>::type, deliver<T, Handler>}...}};
  static const Table table(entries);
  auto notice = sized<rep_world_notice>();
  while (rep_world_poll(world.handle(), &notice)) {
    const Connection connection{notice.connection};
    if (notice.kind == REP_WORLD_NOTICE_MESSAGE) {
      table.deliver(notice.type, world, handler, notice);
    } else if (notice.kind == REP_WORLD_NOTICE_JOINED) {
      offer(handler, Joined{connection});
    } else if (notice.kind == REP_WORLD_NOTICE_LOADED) {
      offer(handler, Loaded{connection});
    } else if (notice.kind == REP_WORLD_NOTICE_AWAY) {
      offer(handler, Away{connection, error_of(notice.code, notice.reason)});
    } else if (notice.kind == REP_WORLD_NOTICE_RETURNED) {
      offer(handler, Returned{connection});
    } else if (notice.kind == REP_WORLD_NOTICE_LEFT) {
      offer(handler, Left{connection, error_of(notice.code, notice.reason)});
    }
  }
}

template <class... T, class Handler>
static void dispatch(TypeList<T...> /*types*/, Client& client, Handler& handler) {
  using Table = DispatchTable<sizeof...(T), Handler&, const rep_client_notice&>;
  static constexpr typename Table::Entries entries{{{Traits<T>::type, deliver<T, Handler>}...}};
  static const Table table(entries);
  auto notice = sized<rep_client_notice>();
  while (rep_client_poll(client.handle(), &notice)) {
    if (notice.kind == REP_CLIENT_NOTICE_CONNECTED) {
      offer(handler, Connected{client.connection()});
    } else if (notice.kind == REP_CLIENT_NOTICE_READY) {
      offer(handler, Ready{});
    } else if (notice.kind == REP_CLIENT_NOTICE_TRAVELED) {
      offer(handler, Traveled{{notice.space}});
    } else if (notice.kind == REP_CLIENT_NOTICE_INTERRUPTED) {
      offer(handler, Interrupted{error_of(notice.code, notice.reason)});
    } else if (notice.kind == REP_CLIENT_NOTICE_RESUMED) {
      offer(handler, Resumed{});
    } else if (notice.kind == REP_CLIENT_NOTICE_DISCONNECTED) {
      offer(handler, Disconnected{error_of(notice.code, notice.reason)});
    } else {
      table.deliver(notice.type, handler, notice);
    }
  }
}

}  // namespace replicate::detail
