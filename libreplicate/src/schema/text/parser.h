// Compiles a schema's text into a binary schema with FlatBuffers' own parser, after the linter has run. parser.cpp is
// the only file that includes the parser's header, which is slow to compile.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "schema/diagnostics.h"
#include "schema/load_binary.h"
#include "schema/text/sources.h"

namespace replicate::impl {

// The attributes that are built into FlatBuffers, and so need no declaration.
std::vector<std::string> flatbuffers_attributes();

// Returns the binary schema (.bfbs), or an empty buffer after reporting an error. `texts` is the linter's output: one
// text for each source, with one more line at its start and no includes.
Buffer parse(std::span<const Source> sources, std::span<const std::string> texts, Comments& comments,
             Diagnostics& diagnostics);

}  // namespace replicate::impl
