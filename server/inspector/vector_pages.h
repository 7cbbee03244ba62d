// Copies an object's fields with only a page of each vector, for /api/object. A long vector thus holds up the tick
// thread no longer than a short one.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/value.h>

#include "server/inspector/json.h"
#include "server/inspector/query.h"
#include "server/inspector/replies.h"

namespace replicate::server::inspector {

// The tick thread constructs it, which copies the pages. Any one thread may then write them out.
class VectorPages {
 public:
  // The query's `elements` gives the size of a page, and its `skip.FIELD` says where that vector's page starts. The
  // object must be alive.
  VectorPages(const InspectedWorld& inspected, AnyId id, const Query& query);

  // Returns the fields in the same form as World::json.
  std::string fields_json() const;
  // Gives three numbers for each vector, under its field's name: its whole length, where its page starts, and the most
  // that a page holds.
  json::object describe_pages() const;

 private:
  struct Page {
    std::string_view field;
    std::size_t offset = 0;  // Where the field lies in the object's struct.
    std::size_t element_bytes = 0;
    std::size_t length = 0;
    std::size_t skip = 0;
    std::size_t limit = 0;
  };

  void copy(const TypeInfo& type, const void* object);

  Schema schema_;
  std::vector<Page> pages_;
  std::shared_ptr<Value> copy_;  // Null if no vector is cut short, and then `whole_` has the fields.
  std::string whole_;
};

}  // namespace replicate::server::inspector
