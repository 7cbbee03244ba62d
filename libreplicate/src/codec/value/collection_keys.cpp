// The keys of collection.h. A string's key is its text. A number's is 8 bytes with the most significant first, changed
// so that negative numbers come before positive ones.
#include "base/error.h"
#include "codec/value/collection.h"
#include "codec/value/fields.h"
#include "codec/value/value.h"

namespace replicate::impl {
namespace {

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;

const Variable& key_variable_of(const Type& type) { return type.layout.variables[type.key_variable()]; }

std::string number_key(Scalar scalar, const void* at) {
  std::uint64_t bits = 0;
  if (is_real(scalar)) {
    // Adding 0 makes -0 the same key as 0.
    bits = std::bit_cast<std::uint64_t>(load_real(scalar, at) + 0.0);
    bits = (bits & kSignBit) != 0 ? ~bits : bits ^ kSignBit;
  } else {
    bits = static_cast<std::uint64_t>(load_integer(scalar, at)) ^ (scalar == Scalar::U64 ? 0 : kSignBit);
  }
  std::string key(sizeof(bits), '\0');
  for (std::size_t i = key.size(); i-- > 0; bits >>= 8U) key[i] = static_cast<char>(bits);
  return key;
}

}  // namespace

// An inline string is cut between characters, as the C++ class for it does.
std::string make_key(const Type& type, std::string_view given) {
  const Variable& variable = key_variable_of(type);
  if (!variable.is_string()) {
    if (given.size() != variable.size) fatal("a key of " + type.name + " has the wrong size");
    return number_key(variable.scalar, given.data());
  }
  const bool cut = variable.coding == Coding::String && given.size() > variable.max_length;
  return std::string(given.substr(0, cut ? valid_utf8_prefix(given, variable.max_length) : given.size()));
}

std::string load_key(const Type& type, const void* value) {
  const Variable& variable = key_variable_of(type);
  if (variable.is_string()) return std::string(load_string(variable, value));
  return number_key(variable.scalar, address_of(variable, value));
}

void store_key(const Type& type, std::string_view key, void* value) {
  const Variable& variable = key_variable_of(type);
  if (variable.is_string()) return store_string(variable, value, key);
  std::uint64_t bits = 0;
  for (const char byte : key) bits = bits << 8U | static_cast<std::uint8_t>(byte);
  void* at = address_of(variable, value);
  if (is_real(variable.scalar)) {
    return store_real(variable.scalar, at, std::bit_cast<double>((bits & kSignBit) != 0 ? bits ^ kSignBit : ~bits));
  }
  store_integer(variable.scalar, at,
                static_cast<std::int64_t>(variable.scalar == Scalar::U64 ? bits : bits ^ kSignBit));
}

bool has_valid_key(const Type& type, const void* value) {
  const Variable& variable = key_variable_of(type);
  if (variable.is_string()) return sent_text(variable, value).size() == load_string(variable, value).size();
  if (is_real(variable.scalar)) return is_finite(load_real(variable.scalar, address_of(variable, value)));
  return fit_of(variable, value) == Fit::Good;
}

}  // namespace replicate::impl

void* rep_collection::value_of(replicate::impl::Entry& entry) const {
  using namespace replicate::impl;
  if (!keyed) return entry.value();
  const Variable& variable = key_variable_of(*type);
  const bool intact = variable.is_string() ? load_string(variable, entry.value()) == entry.key
                                           : load_key(*type, entry.value()) == entry.key;
  if (!intact) store_key(*type, entry.key, entry.value());
  return entry.value();
}
