// Writes the text of GAME.net.cs from a loaded schema: the types, and a class that embeds the binary schema.
// replicate-gen calls this for --csharp.
#pragma once

#include <span>
#include <string>

#include "csharp/names.h"
#include "schema/load_binary.h"

namespace replicate::generator::csharp {

// `accepted` has the older schemas that the embedded one accepts. `origin` names the schema's files, for the comment at
// the top.
std::string write_source_file(const impl::LoadedSchema& loaded, std::span<const impl::LoadedSchema> accepted,
                              const Names& names, const std::string& origin);

}  // namespace replicate::generator::csharp
