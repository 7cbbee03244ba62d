// Writes the text of GAME.net.h from a loaded schema: a struct for each table, its traits, the embedded binary schema
// and `dispatch`. replicate-gen calls this when a game is built.
#pragma once

#include <span>
#include <string>

#include "base/error.h"
#include "schema/load_binary.h"
#include "spelling.h"

namespace replicate::generator {

// Fails if two of the schema's names would become the same name in C++.
impl::Error check_names(const impl::Schema& schema, const Spelling& spelling);

// `accepted` has the older schemas that `schema()` accepts. `origin` names the schema's files, for the comment at the
// top of the header.
std::string write_header(const impl::LoadedSchema& loaded, std::span<const impl::LoadedSchema> accepted,
                         const Spelling& spelling, const std::string& origin);

}  // namespace replicate::generator
