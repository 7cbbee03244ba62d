// Spells text and numbers so that they mean the same in C#, whatever they hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "schema/model.h"

namespace replicate::generator::csharp {

std::string_view scalar_type(impl::Scalar scalar);
std::string integer_literal(impl::Scalar scalar, std::int64_t value);
// `at` points to a value of this type.
std::string scalar_literal(impl::Scalar scalar, const std::uint8_t* at);
std::string string_literal(std::string_view utf8);
// Text for one line of an XML comment. Whatever would end the line becomes a space.
std::string comment_text(std::string_view utf8);

}  // namespace replicate::generator::csharp
