// Names for objects, connections, teams and tickets. Each is its own type, and zero is none.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <type_traits>

namespace replicate {

// An object of type T, or of any type for `void`. The same on every machine and never given to a second object, so keep
// ids and borrow pointers. Looking one up checks both its type and that it is alive.
template <class T>
struct Id {
  std::uint64_t bits = 0;

  constexpr explicit operator bool() const { return bits != 0; }
  // Any id converts to AnyId.
  template <class U>
    requires(std::is_void_v<U> && !std::is_void_v<T>)
  constexpr operator Id<U>() const {
    return {bits};
  }
  // Unchecked; a look-up through an id of the wrong type finds nothing.
  template <class U>
  constexpr Id<U> as() const {
    return {bits};
  }
  friend constexpr auto operator<=>(Id, Id) = default;
};

using AnyId = Id<void>;

// A client's stay on a host. Never reused by that host.
struct Connection {
  std::uint64_t id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Connection, Connection) = default;
};

// The game chooses the numbers.
struct Team {
  std::uint32_t id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Team, Team) = default;
};

// Ties an outcome to the request or command that it answers.
struct Ticket {
  std::uint64_t id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Ticket, Ticket) = default;
};

template <class Char, class CharTraits, class T>
std::basic_ostream<Char, CharTraits>& operator<<(std::basic_ostream<Char, CharTraits>& out, Id<T> id) {
  return out << id.bits;
}

namespace detail {

struct HashById {
  template <class T>
  std::size_t operator()(T name) const noexcept {
    return std::hash<std::uint64_t>{}(name.id);
  }
};

}  // namespace detail
}  // namespace replicate

template <class T>
struct std::hash<replicate::Id<T>> {
  std::size_t operator()(replicate::Id<T> id) const noexcept { return std::hash<std::uint64_t>{}(id.bits); }
};

template <>
struct std::hash<replicate::Connection> : replicate::detail::HashById {};
template <>
struct std::hash<replicate::Team> : replicate::detail::HashById {};
template <>
struct std::hash<replicate::Ticket> : replicate::detail::HashById {};
