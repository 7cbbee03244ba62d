// Copies an object's fields with only a page of each vector, list and map, for /api/object. A huge object thus holds up
// the tick thread no longer than a small one.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <replicate/value.h>

#include "server/inspector/json.h"
#include "server/inspector/query.h"
#include "server/inspector/replies.h"

namespace replicate::server::inspector {

// The part of one vector or collection that was copied.
struct ElementPage {
  std::string path;  // Its place in the object, such as "samples" or "bag.items[3].runes".
  std::size_t length = 0;
  std::size_t skip = 0;
  std::size_t limit = 0;  // The most elements that the page had room for.

  bool is_cut() const { return skip != 0 || length > limit; }
};

// The tick thread constructs it, which copies the pages. Any one thread may then write them out.
class ObjectPages {
 public:
  // The query's `elements` gives the size of a page, and its `skip.PATH` says where that page starts. The object must
  // be alive.
  ObjectPages(const InspectedWorld& inspected, AnyId id, const Query& query);

  // Returns the fields in the same form as World::json.
  std::string fields_json() const;
  // Gives each page's length, skip and limit, under its path. Those inside an entry are given only if they are cut.
  json::object describe_pages() const;

 private:
  Schema schema_;
  std::vector<ElementPage> pages_;
  std::shared_ptr<Value> copy_;  // Null if no page is cut, and then `whole_` has the fields.
  std::string whole_;
};

}  // namespace replicate::server::inspector
