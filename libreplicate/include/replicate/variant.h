// The base of the struct that is generated for a union. It stands in for std::variant, whose layout the library cannot
// know. The generated struct adds an enum `Tag`, which names the members, and `tag()`, which says which one is there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <replicate/detail/variant_members.h>

namespace replicate {

// One of the members T, or nothing. It takes the memory of all of them together.
//
// `holds`, `get_if` and `emplace` name a member by its type, by its tag, or by its index from 1. A type that two
// members share cannot name either. A member of type Indirect<T> is named, given and returned as a T.
template <class... T>
class Variant {
  using Members = detail::VariantMembers<T...>;
  static constexpr bool kPlain = std::is_trivially_copyable_v<Members>;

 public:
  constexpr Variant() = default;
  constexpr Variant(std::nullopt_t /*none*/) {}
  template <class Given>
    requires(detail::member_index<detail::MemberFor<Given>, T...>() != 0)
  constexpr Variant(Given&& value) {  // NOLINT(bugprone-forwarding-reference-overload): it takes only members.
    emplace<detail::MemberFor<Given>>(std::forward<Given>(value));
  }

  constexpr Variant(const Variant&) = default;
  constexpr Variant(Variant&&) noexcept
    requires kPlain
  = default;
  constexpr Variant& operator=(const Variant&)
    requires kPlain
  = default;
  constexpr Variant& operator=(Variant&&) noexcept
    requires kPlain
  = default;
  // Only the member that is there is moved from, so that the others keep their default strings.
  constexpr Variant(Variant&& other) noexcept { *this = std::move(other); }
  // `other` may lie inside this Variant's old member, so neither assignment reads it after that has gone.
  constexpr Variant& operator=(const Variant& other) {
    *this = Variant(other);
    return *this;
  }
  constexpr Variant& operator=(Variant&& other) noexcept {
    const std::size_t next = other.index();
    const auto take = [](auto& to, auto& from) { to = std::move(from); };
    detail::use_member<void>(next, take, members_, other.members_);
    select(next);
    return *this;
  }
  ~Variant() = default;

  // Which member is there, counting from 1. It is 0 if none is.
  constexpr std::size_t index() const { return detail::selector_of(members_); }
  constexpr bool has_value() const { return index() != 0; }
  constexpr explicit operator bool() const { return has_value(); }

  template <auto which>
  constexpr bool holds() const {
    return index() == checked<which>();
  }
  template <class Member>
  constexpr bool holds() const {
    return holds<index_of<Member>()>();
  }

  // Returns null unless this member is there.
  template <auto which>
  constexpr auto* get_if() const {
    return holds<which>() ? &detail::shown(detail::member_at<checked<which>()>(members_)) : nullptr;
  }
  template <auto which>
  constexpr auto* get_if() {
    return holds<which>() ? &detail::shown(detail::member_at<checked<which>()>(members_)) : nullptr;
  }
  template <class Member>
  constexpr const Member* get_if() const {
    return get_if<index_of<Member>()>();
  }
  template <class Member>
  constexpr Member* get_if() {
    return get_if<index_of<Member>()>();
  }

  // Replaces the member that is there, by default with one that has its defaults, and returns the new one.
  template <auto which,
            class Member = typename detail::Shown<std::remove_reference_t<
                decltype(detail::member_at<static_cast<std::size_t>(which)>(std::declval<Members&>()))>>::Type>
  constexpr Member& emplace(std::type_identity_t<Member> value = {}) {
    select(checked<which>());
    return *get_if<which>() = std::move(value);
  }
  template <class Member>
  constexpr Member& emplace(std::type_identity_t<Member> value = {}) {
    return emplace<index_of<Member>()>(std::move(value));
  }
  constexpr void reset() { select(0); }

  // Calls `visitor` with the member that is there, and returns its result. If none is there, it calls nothing, and the
  // result is zero or empty.
  template <class Visitor>
  constexpr auto visit(Visitor&& visitor) const {
    return visit_members(members_, visitor);
  }
  template <class Visitor>
  constexpr auto visit(Visitor&& visitor) {
    return visit_members(members_, visitor);
  }

  friend constexpr bool operator==(const Variant& a, const Variant& b) {
    const auto differ = [](const auto& x, const auto& y) { return !(detail::shown(x) == detail::shown(y)); };
    return a.index() == b.index() && !detail::use_member<bool>(a.index(), differ, a.members_, b.members_);
  }

 private:
  template <auto which>
  static constexpr std::size_t checked() {
    constexpr auto kIndex = static_cast<std::size_t>(which);
    static_assert(kIndex >= 1 && kIndex <= sizeof...(T), "the members of a union are counted from 1");
    return kIndex;
  }
  template <class Member>
  static constexpr std::size_t index_of() {
    constexpr std::size_t kIndex = detail::member_index<Member, T...>();
    static_assert(kIndex != 0, "the union has no member of this type, or has several: name the member by its tag");
    return kIndex;
  }

  template <class Storage, class Visitor>
  static constexpr auto visit_members(Storage& members, Visitor& visitor) {
    const auto call = [&](auto& member) { return visitor(detail::shown(member)); };
    return detail::use_member<decltype(call(members.first))>(detail::selector_of(members), call, members);
  }

  // The library relies on every member that is not there holding its defaults.
  constexpr void select(std::size_t next) {
    const auto clear = [](auto& member) { member = std::remove_reference_t<decltype(member)>{}; };
    if (next != index()) detail::use_member<void>(index(), clear, members_);
    detail::selector_of(members_) = static_cast<std::uint8_t>(next);
  }

  Members members_;
};

}  // namespace replicate
