// An older schema whose clients a host may serve, once it has been checked against the host's own. A rep_schema lists
// these.
#pragma once

#include "schema/compatibility.h"

namespace replicate::impl {

struct AcceptedSchema {
  rep_schema handle;  // It accepts none itself.
  SchemaMatch match;
};

// Adds to the list, unless the schema is there already or has the handle's own fingerprint.
Error accept_schema(rep_schema& schema, std::shared_ptr<const Schema> older);

}  // namespace replicate::impl
