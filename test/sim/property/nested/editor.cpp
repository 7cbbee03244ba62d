#include "sim/property/nested/editor.h"

#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <replicate/c/dynamic_string.h>
#include <replicate/c/vector.h>

namespace nested {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

rep_collection** collection_in(void* value, const Variable& variable) {
  return reinterpret_cast<rep_collection**>(variable.in(value));
}

bool is_chosen(const Shape& shape, const void* value, const Variable& variable) {
  if (variable.selector < 0) return true;
  const Variable& selector = shape.variables[variable.selector];
  return *selector.in(value) == variable.selected && is_chosen(shape, value, selector);
}

void choose(const Shape& shape, void* value, const Variable& variable) {
  if (variable.selector < 0) return;
  const Variable& selector = shape.variables[variable.selector];
  *selector.in(value) = static_cast<std::uint8_t>(variable.selected);
  choose(shape, value, selector);
}

void store_real(const Variable& variable, void* at, double real) {
  variable.scalar == REP_SCALAR_F32 ? store(at, static_cast<float>(real)) : store(at, real);
}

std::size_t count_entries(const Shape& shape, const rep_collection* collection) {
  std::size_t count = rep_collection_size(collection);
  for (std::size_t i = 0; i < rep_collection_size(collection); ++i) {
    for (const Variable& variable : shape.variables) {
      if (variable.coding != REP_CODING_COLLECTION) continue;
      const auto* inner = load<const rep_collection*>(variable.in(rep_collection_at(collection, i)));
      count += count_entries(*variable.entries, inner);
    }
  }
  return count;
}

void require(rep_error* error) {
  if (const replicate::Error failure{error}) throw std::runtime_error(failure.message());
}

}  // namespace

Editor::~Editor() {
  for (auto& [likeness, spare] : spares_) rep_collection_assign(&spare, nullptr);
}

Value Editor::make(const Table& table) {
  borrowed_.clear();
  Value value(rep_value_create(table.shape->schema, table.type));
  const Place place = root(table, rep_value_data(value.get()));
  room_ = random_.one_of({2, 6, 20});
  fill(place);
  if (random_.chance(0.05)) fill(dig(place, kMostDepth - random_.below(3) + (passes_limit(0.5) ? 3 : 0)));
  return value;
}

void Editor::edit(const Table& table, void* object) {
  const Place place = root(table, object);
  room_ = 4;
  change(random_.chance(0.03) ? dig(place, kMostDepth - 3 + random_.below(6)) : place);
}

Editor::Place Editor::root(const Table& table, void* value) {
  in_message_ = table.kind != REP_KIND_OBJECT;
  return {table.shape, value, {in_message_ ? REP_SEEN_BY_EVERYONE : std::max(table.audience, REP_SEEN_BY_EVERYONE)}};
}

Clearance Editor::needed_for(const Place& place, const Variable& variable) const {
  const bool counts = !in_message_ || variable.audience == REP_SEEN_BY_HOST;
  return place.needed.and_also({counts ? variable.audience : REP_SEEN_BY_EVERYONE, variable.since});
}

Editor::Place Editor::inside(const Place& place, const Variable& variable, void* entry) const {
  return {variable.entries, entry, needed_for(place, variable), place.depth + 1, variable.key};
}

std::int64_t Editor::any_integer(const Variable& variable, Clearance needed) {
  if (variable.coding == REP_CODING_REFERENCE) {
    return static_cast<std::int64_t>(random_.chance(0.9) ? random_.pick(ids_) : random_.bits());
  }
  if (variable.flags) return random_.pick(variable.members) | (random_.pick(variable.members) * random_.below(2));
  if (variable.enumeration != nullptr) return random_.pick(variable.members);
  if (variable.bits == 64 && random_.chance(0.5)) return load<std::int64_t>(marker_for(needed).data());
  const auto lowest = static_cast<std::uint64_t>(variable.lowest);
  const std::uint64_t span = static_cast<std::uint64_t>(variable.highest) - lowest;
  const std::uint64_t any = span == UINT64_MAX ? random_.bits() : random_.bits() % (span + 1);
  const bool beyond = variable.scalar != REP_SCALAR_BOOL && passes_limit(0.1);
  const std::uint64_t above =
      beyond ? random_.one_of({span + 1, UINT64_MAX}) : random_.one_of<std::uint64_t>({0, span, any, any, any % 4});
  // The result must fit the variable's own bytes.
  Variable alone = variable;
  alone.offset = 0;
  const std::uint64_t bits = lowest + above;
  return load_integer(alone, &bits);
}

double Editor::any_real(const Shape& shape, const Variable& variable) {
  if (variable.coding != REP_CODING_EXACT) {
    // No value is halfway between two steps, where either would be right.
    const double steps = std::floor((variable.maximum - variable.minimum) / variable.step);
    const double origin = variable.coding == REP_CODING_ANGLE ? 0 : variable.minimum;
    const double step = std::floor(random_.between(-0.05, 1.05) * steps) + random_.one_of({-0.3, 0.0, 0.3});
    return origin + step * variable.step;
  }
  const double usual = load_real(variable, shape.info.defaults);
  if (!std::isfinite(usual) && random_.chance(0.4)) return random_.one_of({usual, kInfinity, -kInfinity});
  return random_.chance(0.1) ? 0 : std::floor(random_.between(-800, 800)) / 8;
}

std::string Editor::any_text(const Variable& variable, Clearance needed, bool key) {
  const std::string marker = marker_for(needed);
  std::string text = variable.max_length >= kMarkerSize && random_.chance(0.7) ? marker : "";
  const std::uint32_t count = key ? random_.below(3) : random_.chance(0.01) ? 300 : random_.below(5);
  const bool may_pass = (key || variable.borrowed || variable.coding != REP_CODING_STRING) && passes_limit(0.5);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::string more = random_.one_of({"a", "b", "\xc3\xa9", "\""});
    if (may_pass || text.size() + more.size() <= variable.max_length) text += more;
  }
  return text;
}

// Keys come from few values, so that they are often erased and added again.
std::string Editor::any_key(const Place& place, const Variable& map) {
  const Variable& key = map.entries->variables[map.key];
  if (key.is_string()) return any_text(key, needed_for(place, map), true);
  std::string bytes(sizeof(std::int64_t), '\0');
  if (key.is_real()) {
    store_real(key, bytes.data(), passes_limit(0.1) ? kNotANumber : random_.one_of({-2.5, -0.0, 0.0, 1.0, 1e9}));
  } else {
    store(bytes.data(), any_integer(key, needed_for(place, map)));
  }
  return bytes.substr(0, key.bytes);
}

void Editor::fill(const Place& place) {
  for (const Variable& variable : place.shape->variables) {
    const bool key = static_cast<int>(place.shape->index_of(variable)) == place.key;
    if (!key && is_chosen(*place.shape, place.value, variable) && random_.chance(0.7)) set(place, variable);
  }
}

void Editor::set(const Place& place, const Variable& variable) {
  if (variable.is_string()) return set_text(place, variable);
  if (variable.entries == nullptr) return set_plain(place, variable);
  if (variable.coding == REP_CODING_VECTOR) return set_elements(place, variable);
  if (place.depth >= kMostDepth && limits_ == Limits::Kept) return;
  rep_collection_assign(collection_in(place.value, variable), nullptr);
  for (std::uint32_t count = std::min(random_.below(4), variable.max_length); count > 0 && room_ > 0; --count) {
    --room_;
    fill(add_entry(place, variable));
  }
}

void Editor::set_plain(const Place& place, const Variable& variable) {
  std::uint8_t* at = variable.in(place.value);
  if (variable.coding == REP_CODING_QUATERNION) {
    std::array<float, 4> parts{};
    const std::uint32_t largest = random_.below(4);
    parts[largest] = random_.one_of({0.8F, -0.8F});
    parts[(largest + 1 + random_.below(3)) % 4] = 0.6F;
    store(at, parts);
  } else if (variable.is_real()) {
    store_real(variable, at, any_real(*place.shape, variable));
  } else {
    const std::int64_t integer = any_integer(variable, needed_for(place, variable));
    std::memcpy(at, &integer, variable.bytes);
  }
}

void Editor::set_text(const Place& place, const Variable& variable) {
  const std::string text = any_text(variable, needed_for(place, variable), false);
  std::uint8_t* at = variable.in(place.value);
  if (variable.borrowed) {
    auto* kept = reinterpret_cast<char*>(borrowed_.emplace_back(text.size() / 8 + 1).data());
    text.copy(kept, text.size());
    store(at, rep_text{kept, text.size()});
  } else if (variable.coding == REP_CODING_DYNAMIC_STRING) {
    rep_string_assign(reinterpret_cast<rep_string**>(at), {text.data(), text.size()});
  } else {
    store(at, static_cast<std::uint32_t>(text.size()));
    std::memcpy(at + sizeof(std::uint32_t), text.c_str(), text.size() + 1);
  }
}

void Editor::set_elements(const Place& place, const Variable& variable) {
  const rep_layout_info& element = variable.entries->info;
  const std::size_t count = std::min(random_.below(7), variable.max_length + (passes_limit(0.3) ? 2 : 0));
  auto* field = reinterpret_cast<rep_vector**>(variable.in(place.value));
  void* elements = nullptr;
  if (variable.borrowed) {
    elements = borrowed_.emplace_back(count * element.bytes / 8 + 1).data();
    store(field, rep_list{elements, count});
  } else {
    rep_vector_resize(field, element.bytes, count);
    if (count != 0) elements = rep_vector_edit(field, 0, count);
  }
  for (std::size_t i = 0; i < count; ++i) {
    void* at = static_cast<std::uint8_t*>(elements) + i * element.bytes;
    std::memcpy(at, element.defaults, element.bytes);
    fill(inside(place, variable, at));
  }
}

Editor::Place Editor::add_entry(const Place& place, const Variable& variable) {
  rep_collection** field = collection_in(place.value, variable);
  if (variable.key >= 0) {
    const std::string key = any_key(place, variable);
    return inside(place, variable, rep_collection_emplace(field, variable.element, key.data(), key.size()));
  }
  const std::size_t size = rep_collection_size(*field);
  const std::size_t index = random_.chance(0.6) ? size : random_.below(size + 1);
  return inside(place, variable, rep_collection_insert(field, variable.element, index));
}

// Goes down to this depth, along entries that are there if it can, and otherwise by adding some.
Editor::Place Editor::dig(Place place, unsigned depth) {
  while (place.shape->endless && place.depth < depth) {
    std::vector<const Variable*> ways;
    for (const Variable& variable : place.shape->variables) {
      if (variable.entries == nullptr || !variable.entries->endless) continue;
      const bool trodden = place.depth > 0 && *collection_in(place.value, variable) != nullptr;
      ways.insert(ways.end(), trodden ? 100 : 1, &variable);
    }
    const Variable& way = *random_.pick(ways);
    choose(*place.shape, place.value, way);
    rep_collection** field = collection_in(place.value, way);
    place = *field != nullptr ? inside(place, way, rep_collection_edit(field, 0)) : add_entry(place, way);
  }
  return place;
}

// Most changes are to what is there. The others leave values behind that must not be sent until they are chosen.
void Editor::change(const Place& place) {
  if (place.shape->variables.empty()) return;
  const Variable* variable = &random_.pick(place.shape->variables);
  for (int tries = 0; tries < 3; ++tries) {
    const bool nests = variable->coding == REP_CODING_COLLECTION || tries > 0 || random_.chance(0.5);
    if (nests && is_chosen(*place.shape, place.value, *variable)) break;
    variable = &random_.pick(place.shape->variables);
  }
  if (variable->coding == REP_CODING_COLLECTION) return change_collection(place, *variable);
  if (variable->coding == REP_CODING_VECTOR) return change_vector(place, *variable);
  // This may also write over an entry's key, which must have no effect.
  if (variable->coding != REP_CODING_INTEGER || place.shape->type == 0 || random_.chance(0.5)) {
    return set(place, *variable);
  }
  set_by_path(place, *variable);
}

void Editor::set_by_path(const Place& place, const Variable& variable) {
  rep_path* made = nullptr;
  require(rep_path_create(place.shape->schema, place.shape->type, replicate::detail::text(variable.name), &made));
  const std::unique_ptr<rep_path, replicate::detail::Deleter<rep_path_destroy>> path(made);
  const std::int64_t integer = any_integer(variable, needed_for(place, variable));
  require(rep_path_set_integer(made, place.value, 0, integer, nullptr));
  if (load_integer(variable, place.value) != integer || !is_chosen(*place.shape, place.value, variable)) {
    throw std::runtime_error(std::string(variable.path) + " was not set by its path");
  }
}

void Editor::change_vector(const Place& place, const Variable& variable) {
  auto* field = reinterpret_cast<rep_vector**>(variable.in(place.value));
  if (*field == nullptr || (*field)->size == 0 || random_.chance(0.3)) return set_elements(place, variable);
  const std::size_t index = random_.below((*field)->size);
  if (random_.chance(0.2)) return rep_vector_resize(field, variable.entries->info.bytes, index);
  change(inside(place, variable, rep_vector_edit(field, index, 1)));
}

void Editor::change_collection(const Place& place, const Variable& variable) {
  rep_collection** field = collection_in(place.value, variable);
  const std::size_t size = rep_collection_size(*field);
  const std::uint32_t choice = random_.below(100);
  if (choice < 8) return exchange(place, variable);
  if (choice < 10) return set(place, variable);
  if (choice < 12) return rep_collection_assign(field, nullptr);
  if (size == 0 || choice < 32) {
    // A box has room for one entry. Any other collection may pass its limit.
    if (size == 0 || variable.max_length > 1) fill(add_entry(place, variable));
    return;
  }
  if (choice < 35) return hoist(place, variable);
  if (choice < 48) return rep_collection_erase(field, random_.below(size));
  change(inside(place, variable, rep_collection_edit(field, random_.below(size))));
}

// Copies or moves a whole collection between this field and a spare, from which another field may take it.
void Editor::exchange(const Place& place, const Variable& variable) {
  constexpr std::size_t kMostCopied = 50;
  rep_collection** field = collection_in(place.value, variable);
  rep_collection*& spare =
      spares_[{variable.entries, variable.key, variable.max_length == 1, needed_for(place, variable)}];
  const std::uint32_t choice = random_.below(3);
  if (choice == 0) {
    std::swap(*field, spare);
  } else if (choice == 1) {
    rep_collection_assign(&spare, *field);
  } else if (count_entries(*variable.entries, spare) <= kMostCopied) {
    rep_collection_assign(field, spare);
  }
}

// Replaces a collection with one that lies inside it, which brings what was too deep within the limit.
void Editor::hoist(const Place& place, const Variable& variable) {
  rep_collection** field = collection_in(place.value, variable);
  const Place entry = inside(place, variable, rep_collection_edit(field, 0));
  for (const Variable& inner : entry.shape->variables) {
    if (inner.entries != variable.entries || inner.key != variable.key || inner.max_length > variable.max_length ||
        needed_for(entry, inner) != entry.needed) {
      continue;
    }
    return rep_collection_assign(field, *collection_in(entry.value, inner));
  }
}

}  // namespace nested
