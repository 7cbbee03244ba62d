// The values that name objects, connections, teams, spaces and tickets. Unlike a pointer to an object, they may be kept
// from one frame to the next. Each has a type of its own, so that they cannot be mixed up. Zero means none, except that
// it is the default space.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <type_traits>

namespace replicate {

// Names an object of type T, or of any type if T is void. An id is the same on every machine, and is never given to a
// second object. So store ids, and look the object up when you need it. A look-up checks that the object is alive and
// of the right type.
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
  // Casts to an id of another type, without a check. If the type is wrong, a look-up through the result finds nothing.
  template <class U>
  constexpr Id<U> as() const {
    return {bits};
  }
  friend constexpr auto operator<=>(Id, Id) = default;
};

using AnyId = Id<void>;

// Names one client's connection to a host, from joining to leaving. The host never reuses it.
struct Connection {
  std::uint64_t id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Connection, Connection) = default;
};

// Names a team. The game chooses the numbers.
struct Team {
  std::uint32_t id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  friend constexpr auto operator<=>(Team, Team) = default;
};

// Names a space: a part of the world, such as a dungeon or a level, that is not seen from the others. The game chooses
// the numbers. Objects and connections start in space 0.
struct Space {
  std::uint32_t id = 0;

  friend constexpr auto operator<=>(Space, Space) = default;
};

// An object that is in all spaces can be seen from each of them.
inline constexpr Space all_spaces{UINT32_MAX};

// The number that a client gives a request or command when it sends it. The message's outcome has the same number.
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
struct std::hash<replicate::Space> : replicate::detail::HashById {};
template <>
struct std::hash<replicate::Ticket> : replicate::detail::HashById {};
