// Says how a schema's names, types and values are written in C++, for the generated header. Every type is qualified
// from the global namespace, so that none of the game's own fields or types can hide it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "schema/model.h"

namespace replicate::generator {

// These two read a default, whose bytes are at `at`.
std::int64_t integer_at(impl::Scalar scalar, const std::uint8_t* at);
std::string_view text_at(const impl::Variable& variable, const std::uint8_t* at);

std::string scalar_type(impl::Scalar scalar);
std::string integer_literal(impl::Scalar scalar, std::int64_t value);

class Spelling {
 public:
  // Every type goes in `chosen_namespace`. If that is empty, each type goes in `net` inside its schema's namespace.
  Spelling(const impl::Schema& schema, std::string chosen_namespace)
      : schema_(schema), chosen_namespace_(std::move(chosen_namespace)) {}

  // Turns "coop" into "coop::net".
  std::string space(std::string_view schema_namespace) const;
  // Turns "coop.Player" into "::coop::net::Player".
  std::string type(std::string_view qualified_name) const;
  // The type of a member of a struct or a union, or of one element of a vector.
  std::string type(const impl::Shape& shape) const;
  std::string type(const impl::Type& table, const impl::Field& field) const;
  // An initialiser for the value whose bytes are at `at`.
  std::string value(const impl::Shape& shape, const std::uint8_t* at) const;
  // An initialiser for the field's default.
  std::string value(const impl::Type& table, const impl::Field& field) const;

 private:
  std::string single_value(const impl::Shape& shape, const std::uint8_t* at) const;
  std::string enum_value(const impl::Enum& enumeration, std::int64_t value) const;

  const impl::Schema& schema_;
  std::string chosen_namespace_;
};

}  // namespace replicate::generator
