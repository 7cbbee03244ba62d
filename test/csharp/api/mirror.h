// Compares a C type with the C++ translation of its C# mirror, for MirrorTests.cs. It includes no standard header, so
// that it compiles for 32 bits on a machine that has no 32-bit library.
#pragma once

// Whether a value of the C type may be passed as the mirror's type. An enum that is never read may be an int.
template <class C, class Mirror>
constexpr bool kAgrees = __is_same(C, Mirror) || (__is_enum(C) && __is_same(Mirror, int));
template <class C, class Mirror>
constexpr bool kAgrees<const C, Mirror> = kAgrees<C, Mirror>;

// The mirror has a byte for a bool or a character, an IntPtr for any pointer, and any pointer for a void*.
template <>
inline constexpr bool kAgrees<bool, unsigned char> = true;
template <>
inline constexpr bool kAgrees<char, unsigned char> = true;
template <class C, class Mirror>
constexpr bool kAgrees<C*, Mirror*> = __is_same(Mirror, void) || __is_same(const C, const void) || kAgrees<C, Mirror>;
template <class C, class Mirror, unsigned count>
constexpr bool kAgrees<C[count], Mirror[count]> = kAgrees<C, Mirror>;

template <bool no_throw, class Result, class... Parameters, class MirrorResult, class... MirrorParameters>
constexpr bool kAgrees<Result(Parameters...) noexcept(no_throw), MirrorResult(MirrorParameters...)> =
    kAgrees<Result, MirrorResult> && (kAgrees<Parameters, MirrorParameters> && ...);

#define CHECK(c, ...) static_assert(kAgrees<c, __VA_ARGS__>, #c " is not " #__VA_ARGS__)
