// The test's own copy of a value, and its own account of what each recipient should get of one. It reads structs
// through their layouts, and shares no code with the library's rounding, encodings or conversion between schemas.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <replicate/c/schema.h>

namespace nested {

struct Shape;
struct Variable;
struct Node;

// A node for each variable of a shape.
using Image = std::vector<Node>;

struct Node {
  bool operator==(const Node&) const = default;

  std::int64_t number = 0;  // An integer once it is clamped, the count of a float's steps, or else a float's bits.
  std::string text = {};
  std::vector<Image> entries = {};
  bool unrounded = false;  // The struct holds something that the wire would change.
};

Image image_of(const Shape& shape, const void* value);

// Gives what should arrive of `image` for a recipient that has the shape `to`, and sees fields up to `access`.
Image as_received(const Shape& from, const Image& image, const Shape& to, rep_seen_by access, unsigned depth = 0);

// Describes the first difference, or returns an empty text if there is none.
std::string difference(const Shape& shape, const Image& actual, const Image& expected);

// Brings `mirror` from the struct `before` to the struct `after`, by looking only at the fields whose bits are set, and
// at the entries that rep_collection_compare reports. Without `fields` it looks at every field. Returns false if a
// report does not fit the mirror, or names an entry that has not changed.
bool update_mirror(const Shape& shape, Image& mirror, const void* before, const void* after,
                   const std::uint64_t* fields);

// How many collections lie one inside another, at most.
unsigned depth_of(const Shape& shape, const Image& image);

std::int64_t load_integer(const Variable& variable, const void* value);
double load_real(const Variable& variable, const void* value);

}  // namespace nested
