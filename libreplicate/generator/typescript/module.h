// Writes the two files of replicate-gen --typescript. GAME.net.js is only data and imports nothing, so a page loads it
// without a build step. GAME.net.d.ts has its types. `origin` names the schema's files, for the comment at the top.
#pragma once

#include <cstdint>
#include <string>

#include "schema/load_binary.h"
#include "typescript/names.h"

namespace replicate::generator::typescript {

std::string write_module(const impl::LoadedSchema& loaded, const Names& names, const std::string& origin);
std::string write_declarations(const impl::LoadedSchema& loaded, const Names& names, const std::string& origin);

// These three serve both writers.

std::string opening_comment(const impl::Schema& schema, const std::string& origin);
// Whether an integer of this type is a bigint.
bool is_bigint(impl::Scalar scalar);
// A flag's bit, or the name of any other member as a string.
std::string member_literal(const impl::Enum& enumeration, const impl::Enum::Member& member);

}  // namespace replicate::generator::typescript
