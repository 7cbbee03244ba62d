// Collects indented lines of C#, and spells the schema's types and values. The writers of each sort of type share one.
#pragma once

#include <span>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "csharp/names.h"
#include "schema/load_binary.h"

namespace replicate::generator::csharp {

// A table or a union is two structs in C#: a plain value, and a view of the library's memory.
enum class Form : std::uint8_t { Value, View };

class Writer {
 public:
  Writer(const impl::LoadedSchema& loaded, const Names& names) : loaded_(loaded), names_(names) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    add_line(fmt::format(format, std::forward<Args>(args)...));
  }
  // Writes a line, and opens a block under it.
  template <class... Args>
  void open(fmt::format_string<Args...> format, Args&&... args) {
    line(format, std::forward<Args>(args)...);
    add_line("{");
    ++depth_;
  }
  void close(std::string_view after = {});
  // Leaves an empty line, unless a block has just been opened.
  void gap();
  // Closes the namespace that is open and opens another, unless they are the same.
  void enter(const std::string& space);
  // Writes the `///` comment that the schema has for a type, or for one of its members.
  void document(const std::string& qualified_name, std::string_view member = {});
  // Writes Equals, GetHashCode, == and !=. Each difference is a condition on this value and `other`.
  void equality(const std::string& type, std::span<const std::string> differences, std::span<const std::string> hashes);
  std::string take() { return std::move(text_); }

  const TypeNames& names(const std::string& qualified_name) const { return names_.of(qualified_name); }
  const TypeNames& root() const { return names_.root(); }
  std::string type(const impl::Type& table, Form form) const;
  // The type of one value of this shape, ignoring any vector, array or option around it.
  std::string type(const impl::Shape& shape, Form form = Form::Value) const;
  // An expression for the scalar or struct at `at`, or an empty string if all of its bytes are 0.
  std::string value(const impl::Shape& shape, const std::uint8_t* at) const;
  std::string value(const impl::Struct& structure, const std::uint8_t* at) const;

 private:
  void add_line(std::string_view text);

  const impl::LoadedSchema& loaded_;
  const Names& names_;
  std::string text_;
  std::string space_;
  std::size_t depth_ = 0;
};

// The condition that two values of this shape differ. One NaN equals another, as Equals requires.
std::string difference(const impl::Shape& shape, const std::string& ours, const std::string& theirs);

}  // namespace replicate::generator::csharp
