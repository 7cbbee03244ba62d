// Works out which field of a table's newer version each older field has become, for compatibility.h. Fields pair by id,
// as in FlatBuffers. But host-only fields may come and go anywhere, so the ids that those take are left out of the
// count.
#pragma once

#include <vector>

#include "schema/compatibility.h"
#include "schema/diagnostics.h"

namespace replicate::impl {

// Returns the fields that both versions send, and reports those that have been moved or removed. The lists are those of
// the two tables, or copies of them that lie inline in others.
std::vector<FieldMatch> pair_fields(const Type& older, const std::vector<Field>& older_fields, const Type& newer,
                                    const std::vector<Field>& newer_fields, Diagnostics& diagnostics);

// The same for the members of a union.
std::vector<FieldMatch> pair_members(const std::vector<Field>& older, const std::vector<Field>& newer,
                                     const Union& variant, Diagnostics& diagnostics);

}  // namespace replicate::impl
