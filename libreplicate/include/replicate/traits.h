// What the C++ wrappers know about each generated type, at compile time. They use it to pass the right type to the C
// API, and to reject a call with the wrong kind of table. These facts are kept outside the generated struct, so that
// they cannot clash with the name of a field.
#pragma once

#include <type_traits>

#include <replicate/c/base.h>

namespace replicate {

// A Value has no kind in the schema, and travels only inside other tables.
enum class Kind { Object, Input, Hello, Request, Command, Effect, Event, Value };

// The generator specialises this for every table:
//   static constexpr rep_type type;
//   static constexpr Kind kind;
//   static constexpr const char* name;                     // qualified, as in the schema
//   static constexpr bool notify;                          // some field is marked `notify`
//   static constexpr std::array<std::size_t, N> offsets;   // of the fields, in order
//   using Input = ...;                                     // what `controlled_by` names, or void
//   using Refusal = ...;                                   // what `refusal` names, or void
//   static constexpr auto key = &T::field;                 // only if a field is marked `key`
//   static const Schema& schema();
// A union has only `type`, `kind`, `name` and `schema`.
template <class T>
struct Traits;

template <class T, Kind... kinds>
concept OfKind = ((Traits<T>::kind == kinds) || ...);

template <class T>
concept Object = OfKind<T, Kind::Object>;

// An object whose table has `controlled_by`, so that a client can steer it.
template <class T>
concept Controlled = Object<T> && !std::is_void_v<typename Traits<T>::Input>;

template <class T>
using InputOf = typename Traits<T>::Input;

// The tables of a schema that have a kind, as its generated `dispatch` lists them.
template <class... T>
struct TypeList {};

namespace detail {

// The C API's number for T. For void it is 0, which means any type.
template <class T>
constexpr rep_type type_key() {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    return Traits<T>::type;
  }
}

}  // namespace detail
}  // namespace replicate
