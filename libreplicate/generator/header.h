// The text of GAME.net.h.
#pragma once

#include <string>

#include "base/error.h"
#include "schema/load_binary.h"
#include "spelling.h"

namespace replicate::generator {

// Fails if two of the schema's names would be one in C++.
impl::Error check_names(const impl::Schema& schema, const Spelling& spelling);

// `origin` names the schema's files, for a comment.
std::string write_header(const impl::LoadedSchema& loaded, const Spelling& spelling, const std::string& origin);

}  // namespace replicate::generator
