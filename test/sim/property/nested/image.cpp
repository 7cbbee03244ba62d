#include "sim/property/nested/image.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <replicate/c/collection.h>
#include <replicate/c/dynamic_string.h>
#include <replicate/c/vector.h>

#include "sim/property/nested/shape.h"

namespace nested {
namespace {

std::string load_text(const Variable& variable, const void* value) {
  const std::uint8_t* at = variable.in(value);
  if (variable.borrowed) return std::string(replicate::detail::view(load<rep_text>(at)));
  if (variable.coding == REP_CODING_STRING) return {reinterpret_cast<const char*>(at) + 4, load<std::uint32_t>(at)};
  const auto* string = load<const rep_string*>(at);
  return string != nullptr ? std::string(string->data, string->size) : "";
}

Node integer_node(const Variable& variable, const void* value) {
  const std::int64_t integer = load_integer(variable, value);
  if (variable.allows(integer)) return {.number = integer};
  const bool below = variable.scalar == REP_SCALAR_U64
                         ? static_cast<std::uint64_t>(integer) < static_cast<std::uint64_t>(variable.lowest)
                         : integer < variable.lowest;
  return {.number = below ? variable.lowest : variable.highest, .unrounded = true};
}

Node stepped_node(const Variable& variable, double real) {
  if (variable.coding == REP_CODING_ANGLE) {
    const double steps = real / variable.step;
    const std::int64_t nearest = std::llround(steps);
    return {.number = nearest & ((std::int64_t{1} << variable.bits) - 1),
            .unrounded = std::abs(steps - static_cast<double>(nearest)) > 0.01};
  }
  const double steps = (real - variable.minimum) / variable.step;
  const double most = std::floor((variable.maximum - variable.minimum) / variable.step + 1e-6);
  const double nearest = std::clamp(std::round(steps), 0.0, most);
  return {.number = std::llround(nearest), .unrounded = std::abs(steps - nearest) > 0.01};
}

// The editor's quaternions have parts that are whole fifths. A quaternion and its negative are one rotation.
Node quaternion_node(const std::array<float, 4>& parts) {
  const float largest = std::ranges::max(parts, {}, [](float part) { return std::abs(part); });
  Node node;
  for (const float part : parts) node.number = node.number * 100 + 50 + std::lround(part * std::copysign(5.F, largest));
  return node;
}

Node elements_node(const Variable& variable, const void* value) {
  Node node;
  if (variable.coding == REP_CODING_COLLECTION) {
    const auto* collection = load<const rep_collection*>(variable.in(value));
    for (std::size_t i = 0; i < rep_collection_size(collection); ++i) {
      node.entries.push_back(image_of(*variable.entries, rep_collection_at(collection, i)));
    }
    return node;
  }
  const void* header = variable.borrowed ? variable.in(value) : load<const void*>(variable.in(value));
  const auto list = header != nullptr ? load<rep_list>(header) : rep_list{};
  for (std::size_t i = 0; i < list.size; ++i) {
    const auto* element = static_cast<const std::uint8_t*>(list.data) + i * variable.entries->info.bytes;
    node.entries.push_back(image_of(*variable.entries, element));
  }
  return node;
}

Node node_of(const Variable& variable, const void* value) {
  if (variable.entries != nullptr) return elements_node(variable, value);
  if (variable.is_string()) return {.text = load_text(variable, value)};
  if (variable.coding == REP_CODING_INTEGER) return integer_node(variable, value);
  if (variable.coding == REP_CODING_REFERENCE) return {.number = load<std::int64_t>(variable.in(value))};
  if (variable.coding == REP_CODING_QUATERNION) return quaternion_node(load<std::array<float, 4>>(variable.in(value)));
  const double real = load_real(variable, value);
  if (variable.coding != REP_CODING_EXACT) return stepped_node(variable, real);
  return {.number = std::isnan(real) ? -1 : std::bit_cast<std::int64_t>(real + 0.0)};
}

bool is_there(const Shape& shape, const Image& image, const Variable& variable) {
  return variable.selector < 0 || (image[variable.selector].number == variable.selected &&
                                   is_there(shape, image, shape.variables[variable.selector]));
}

std::string cut(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  while ((static_cast<std::uint8_t>(text[most]) & 0xc0U) == 0x80) --most;
  return text.substr(0, most);
}

bool is_sent_key(const Variable& key, const Node& node) {
  if (key.is_string()) return node.text.size() <= key.max_length;
  return key.is_real() ? std::isfinite(std::bit_cast<double>(node.number)) : !node.unrounded;
}

bool is_unknown(const Variable& to, const Node& node) {
  return to.enumeration != nullptr && !to.flags && !to.allows(node.number);
}

std::vector<Image> received_entries(const Variable& from, const Node& node, const Variable& to, rep_seen_by access,
                                    unsigned depth) {
  std::vector<Image> entries;
  std::size_t room = from.coding == REP_CODING_COLLECTION && depth >= kMostDepth ? 0 : from.max_length;
  for (const Image& entry : node.entries) {
    if (from.key >= 0 && !is_sent_key(from.entries->variables[from.key], entry[from.key])) continue;
    if (room-- == 0) break;
    if (from.key >= 0 && is_unknown(to.entries->variables[to.key], entry[from.key])) continue;
    entries.push_back(as_received(*from.entries, entry, *to.entries, access, depth + 1));
  }
  return entries;
}

std::string node_difference(const Variable& variable, const Node& actual, const Node& expected) {
  if (actual.number != expected.number) return fmt::format(" is {}, not {}", actual.number, expected.number);
  if (actual.text != expected.text) return fmt::format(" is '{}', not '{}'", actual.text, expected.text);
  if (actual.unrounded != expected.unrounded) return " is not rounded";
  const std::size_t count = std::max(actual.entries.size(), expected.entries.size());
  if (actual.entries.size() != expected.entries.size() && (!variable.boxed_member || count > 1)) {
    return fmt::format(" has {} entries, not {}", actual.entries.size(), expected.entries.size());
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto entry = [&](const Node& node) -> const Image& {
      return node.entries.empty() ? variable.entries->defaults : node.entries[i];
    };
    const std::string text = difference(*variable.entries, entry(actual), entry(expected));
    if (!text.empty()) return fmt::format("[{}].{}", i, text);
  }
  return {};
}

// Applies the reports of one rep_collection_compare.
struct EntryMirror {
  static void visit(void* user, std::size_t index, const void* before, const void* after) {
    auto& self = *static_cast<EntryMirror*>(user);
    self.fits = self.fits && self.apply(index, before, after);
  }

  bool apply(std::size_t index, const void* before, const void* after) {
    const Shape& shape = *variable.entries;
    // Removals that have been applied have moved the later entries of the earlier state, and so have additions.
    const std::size_t place = after != nullptr ? index : index + added - removed;
    if (place + (before != nullptr ? 1 : 0) > entries.size()) return false;
    const auto at = entries.begin() + static_cast<std::ptrdiff_t>(place);
    if (before == nullptr) {
      entries.insert(at, image_of(shape, after));
      ++added;
    } else if (after == nullptr) {
      entries.erase(at);
      ++removed;
    } else {
      return update_mirror(shape, *at, before, after, nullptr);
    }
    return true;
  }

  const Variable& variable;
  std::vector<Image>& entries;
  std::size_t added = 0;
  std::size_t removed = 0;
  bool fits = true;
};

}  // namespace

std::int64_t load_integer(const Variable& variable, const void* value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, variable.in(value), variable.bytes);
  const unsigned unused = 64 - 8 * variable.bytes;
  const bool is_signed = variable.scalar % 2 == 1;
  return is_signed ? static_cast<std::int64_t>(bits << unused) >> unused : static_cast<std::int64_t>(bits);
}

double load_real(const Variable& variable, const void* value) {
  return variable.scalar == REP_SCALAR_F32 ? load<float>(variable.in(value)) : load<double>(variable.in(value));
}

Image image_of(const Shape& shape, const void* value) {
  Image image;
  image.reserve(shape.variables.size());
  for (const Variable& variable : shape.variables) image.push_back(node_of(variable, value));
  return image;
}

Image as_received(const Shape& from, const Image& image, const Shape& to, rep_seen_by access, unsigned depth) {
  Image result = to.defaults;
  for (const Variable& variable : to.variables) {
    const Variable* source = &from == &to ? &variable : from.find(variable.name);
    if (source == nullptr || source->audience > access || !is_there(from, image, *source)) continue;
    const Node& given = image[from.index_of(*source)];
    Node& node = result[to.index_of(variable)];
    if (variable.entries != nullptr) {
      node.entries = received_entries(*source, given, variable, access, depth);
    } else if (is_unknown(variable, given)) {
      if (const Variable* optional = to.find(variable.name + "?")) result[to.index_of(*optional)].number = 0;
    } else {
      const std::int64_t known = std::reduce(variable.members.begin(), variable.members.end(), std::int64_t{0});
      node = {variable.flags ? given.number & known : given.number, cut(given.text, variable.max_length)};
    }
  }
  return result;
}

std::string difference(const Shape& shape, const Image& actual, const Image& expected) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const std::string text = node_difference(shape.variables[i], actual[i], expected[i]);
    if (!text.empty()) return shape.variables[i].name + text;
  }
  return {};
}

bool update_mirror(const Shape& shape, Image& mirror, const void* before, const void* after,
                   const std::uint64_t* fields) {
  bool changed = fields != nullptr;
  for (const Variable& variable : shape.variables) {
    if (fields != nullptr && (fields[variable.field / 64] >> (variable.field % 64) & 1U) == 0) continue;
    Node& node = mirror[shape.index_of(variable)];
    const Node earlier = node;
    if (variable.coding == REP_CODING_COLLECTION) {
      EntryMirror entries{variable, node.entries};
      rep_collection_compare(load<const rep_collection*>(variable.in(before)),
                             load<const rep_collection*>(variable.in(after)), EntryMirror::visit, &entries);
      if (!entries.fits) return false;
    } else {
      node = node_of(variable, after);
    }
    changed = changed || node != earlier;
  }
  return changed;
}

unsigned depth_of(const Shape& shape, const Image& image) {
  unsigned depth = 0;
  for (const Variable& variable : shape.variables) {
    if (variable.coding != REP_CODING_COLLECTION) continue;
    for (const Image& entry : image[shape.index_of(variable)].entries) {
      depth = std::max(depth, 1 + depth_of(*variable.entries, entry));
    }
  }
  return depth;
}

}  // namespace nested
