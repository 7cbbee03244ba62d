// Says what becomes of a schema's names that mean something else in C++. There are two sorts.
//
// A name that can never be used, such as `class` or `EINVAL`, gains an underscore.
//
// A name that is a macro only in some programs, such as X11's `None` or Windows' `near`, keeps its spelling, since the
// other programs use it. The header sets the macro aside while it declares the name, which is called a guard. It also
// declares an alias with an underscore, for the programs that have the macro. So every program sees the same
// definitions, whatever it includes and in whichever order.
#pragma once

#include <string>
#include <string_view>

namespace replicate::generator {

// Returns the name, with an underscore appended if it is a C++ keyword or a standard macro.
std::string identifier(std::string_view name);
// The same for a type, and for the first part of a namespace. Each has a few more names that it cannot take.
std::string type_identifier(std::string_view name);
std::string top_namespace_identifier(std::string_view name);

// A macro that only stands for another name, as Windows' `PlaySound` does, needs an alias but must have no guard: a
// program that has the macro uses the other name throughout. A macro with arguments, such as `max`, needs neither.
bool needs_guard(std::string_view name);
bool needs_alias(std::string_view name);

// Whether `text` is a valid C++ namespace, such as "coop::net".
bool is_namespace(std::string_view text);

}  // namespace replicate::generator
