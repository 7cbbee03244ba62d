// A client's download of its space. It is ready once it holds every object whose audience is everyone, of those that
// were there when it joined. After a travel it waits for its whole first view. Until then, each send tells it how far
// it has come.
#pragma once

#include <utility>
#include <vector>

#include "base/time.h"
#include "host/objects/store.h"

namespace replicate::impl {

struct Connection;
class VisibilityRules;

struct Loading {
  bool after_travel = false;
  bool started = false;
  bool done = false;
  std::vector<std::pair<rep_id, float>> objects = {};  // Those that may still be missing, each with its rough size.
  float total = 0;                                     // The sizes of all, including those that have arrived.
  float reported = 0;                                  // The share, from 0 to 1, that the client was last told of.
  Time report_at = INT64_MIN;
};

// Sends a Progress if one is due. Returns true once, when the client becomes ready. The view must be up to date.
bool report_loading(Connection& connection, const Store& store, const VisibilityRules& visibility, Time now);

}  // namespace replicate::impl
