// Encodes the values of objects for a save, on the tick thread. The encoding loses nothing, and is the same on every
// platform. value_reader.h decodes it. Numbers are little-endian, and nothing is padded.
//
//   table    = its fields in order of id, without the deprecated ones; or one zero byte, if it has none
//   number   = its bytes, as they are
//   struct   = its members in order, and an array's elements in order
//   string   = size:u32  bytes
//   vector   = count:u32  elements
//   optional = 0:u8 | 1:u8  value          for `= null`, and for a table that is not required or may hold itself
//   union    = 0:u8 | type:u8  member
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "schema/model.h"
#include "schema/size_limits.h"

namespace replicate::impl {

// These count the tables and elements that lie one inside another in a saved value, which must be bounded for the sake
// of the reader's stack. The second leaves room for the tables that lie inline in an entry.
constexpr unsigned kDeepestSavedEntry = 200;
constexpr unsigned kMostSavedDepth = kDeepestSavedEntry + limit::kTableDepth.most;

class SavedValueWriter {
 public:
  // The steps that encode one list of fields. Numbers that lie side by side are copied together.
  struct Plan {
    struct Step {
      std::uint32_t offset = 0;
      std::uint32_t size = 0;
      const Field* field = nullptr;  // If this is set, the step encodes the field, and does not simply copy.
    };

    const Layout* layout = nullptr;
    std::vector<Step> steps = {};
  };

  const Plan& plan_for(const Layout& layout, const std::vector<Field>& fields);
  // Appends the encoding of one struct.
  void write(const Plan& plan, const void* value, Buffer& out, unsigned depth = 0);
  // The variables whose contents were left out, because they lay too deep.
  const std::set<const Variable*>& too_deep() const { return too_deep_; }

 private:
  void write_field(const Layout& layout, const Field& field, const void* value, Buffer& out, unsigned depth);
  void write_elements(const Variable& variable, const void* value, Buffer& out, unsigned depth);
  bool has_room(const Variable& variable, unsigned depth);

  std::unordered_map<const std::vector<Field>*, Plan> plans_;
  std::set<const Variable*> too_deep_;
};

}  // namespace replicate::impl
