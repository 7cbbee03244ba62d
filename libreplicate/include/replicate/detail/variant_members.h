// The storage of a Variant, in the layout that the library gives a union, and the ways to reach one member of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <replicate/text.h>

namespace replicate {

template <class T>
class Indirect;

namespace detail {

// The members lie side by side, and the selector comes last. It counts from 1, and is 0 if no member is there.
template <class... T>
struct VariantMembers {
  std::uint8_t selector = 0;
};

template <class First, class... Rest>
struct VariantMembers<First, Rest...> {
  First first{};
  VariantMembers<Rest...> rest{};
};

template <class Members>
constexpr auto& selector_of(Members& members) {
  if constexpr (std::is_same_v<std::remove_const_t<Members>, VariantMembers<>>) {
    return members.selector;
  } else {
    return detail::selector_of(members.rest);
  }
}

template <std::size_t index, class Members>
constexpr auto& member_at(Members& members) {
  if constexpr (index == 1) {
    return members.first;
  } else {
    return detail::member_at<index - 1>(members.rest);
  }
}

// Calls `use` with the member at `index` of each of the storages, which have the same type. For 0 it returns Result().
template <class Result, class Use, class Members, class... Others>
constexpr Result use_member(std::size_t index, Use& use, Members& members, Others&... others) {
  if constexpr (std::is_same_v<std::remove_const_t<Members>, VariantMembers<>>) {
    return Result();
  } else {
    if (index == 1) return use(members.first, others.first...);
    return detail::use_member<Result>(index - 1, use, members.rest, others.rest...);
  }
}

// A member that is an Indirect<T> is shown to the game as a T.
template <class T>
struct Shown {
  using Type = T;
};
template <class T>
struct Shown<Indirect<T>> {
  using Type = T;
};

template <class T>
constexpr T& shown(T& member) {
  return member;
}
// The C API can select such a member and leave it empty. It then has its defaults.
template <class T>
T& shown(Indirect<T>& member) {
  return member ? *member : member.emplace();
}
template <class T>
const T& shown(const Indirect<T>& member) {
  static const T defaults{};
  return member ? *member : defaults;
}

// The index of the one member that is shown as a Wanted. It is 0 if there is none, or more than one.
template <class Wanted, class... T>
constexpr std::size_t member_index() {
  constexpr std::array<bool, sizeof...(T) + 1> kMatches{false, std::is_same_v<Wanted, typename Shown<T>::Type>...};
  std::size_t found = 0;
  for (std::size_t index = 1; index < kMatches.size(); ++index) {
    if (kMatches[index] && found != 0) return 0;
    if (kMatches[index]) found = index;
  }
  return found;
}

// The type of the member that takes a value of type Given. Any kind of text goes to a string.
template <class Given>
using MemberFor = std::conditional_t<StringLike<Given>, String<>, std::remove_cvref_t<Given>>;

}  // namespace detail
}  // namespace replicate
