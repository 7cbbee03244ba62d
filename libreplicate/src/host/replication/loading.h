#pragma once

#include "host/interest/visibility_rules.h"
#include "host/session/connection.h"

namespace replicate::impl {

// Tells a client how far its first download has come. True once, when it holds every object whose audience is everyone
// that was there when it joined. Call with its view up to date.
bool report_loading(Connection& connection, const Store& store, const VisibilityRules& visibility, Time now);

}  // namespace replicate::impl
