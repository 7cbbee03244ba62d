// Tells the page what an object's JSON does not: which strings are references, which fields have an audience, and which
// layout the elements of each vector or collection have. /api/schema uses it on the HTTP thread.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include <replicate/schema.h>

#include "server/inspector/json.h"

namespace replicate::server::inspector {

// The names that lead from the JSON of a table or an element to one of its variables, such as "at.x". The path is empty
// if the variable is the whole element.
std::string_view path_in_layout(const VariableInfo& variable);
std::string join_paths(std::string_view outer, std::string_view inner);
const char* audience_name(rep_seen_by audience);

// A list of layouts that refer to each other by index, since a table may hold itself.
class LayoutList {
 public:
  // Returns the layout's index. It is added, with all that it reaches, unless it is there already.
  std::size_t add(const rep_layout* layout);
  const json::array& described() const { return described_; }

 private:
  std::map<const rep_layout*, std::size_t> indices_;
  json::array described_;
};

}  // namespace replicate::server::inspector
