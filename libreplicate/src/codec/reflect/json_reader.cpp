#include "codec/reflect/json_reader.h"

#include <charconv>
#include <limits>
#include <optional>

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/reflect/name_errors.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"
#include "codec/value/value.h"

namespace replicate::impl {
namespace {

namespace json = boost::json;

// Takes a JSON number, or a string of digits, which is how ids are written.
template <class T>
std::optional<T> whole_number(const json::value& from) {
  T number{};
  if (const json::string* text = from.if_string()) {
    const auto [end, error] = std::from_chars(text->begin(), text->end(), number);
    return error == std::errc{} && end == text->end() ? std::optional(number) : std::nullopt;
  }
  boost::system::error_code error;
  number = from.to_number<T>(error);
  return error ? std::nullopt : std::optional(number);
}

Error read_integer(const json::value& from, Scalar scalar, const std::string& path, void* to) {
  if (scalar == Scalar::U64) {
    const auto number = whole_number<std::uint64_t>(from);
    if (!number) return invalid(path, "must be a whole number that is not negative and fits 64 bits");
    store(to, *number);
    return {};
  }
  const auto number = whole_number<std::int64_t>(from);
  if (!number) return invalid(path, "must be a whole number that fits its type");
  store_integer(scalar, to, *number);
  return load_integer(scalar, to) == *number ? Error{} : invalid(path, fmt::format("cannot hold {}", *number));
}

Error read_real(const json::value& from, Scalar scalar, const std::string& path, void* to) {
  if (!from.is_number()) return invalid(path, "must be a number");
  const auto number = from.to_number<double>();
  // The shortest text for the largest float lies a little above it.
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (scalar == Scalar::F32 && std::abs(number) > kLargest * (1 + 2e-8))
    return invalid(path, "is too large for a float");
  store_real(scalar, to, scalar == Scalar::F32 ? std::clamp(number, -kLargest, kLargest) : number);
  return {};
}

Error read_scalar(const json::value& from, const Shape& shape, const std::string& path, void* to) {
  if (is_real(shape.scalar)) return read_real(from, shape.scalar, path, to);
  if (shape.scalar == Scalar::Bool) {
    if (!from.is_bool()) return invalid(path, "must be true or false");
    store(to, from.get_bool());
    return {};
  }
  if (shape.enumeration != nullptr && from.is_string())
    return read_enum(from.get_string(), *shape.enumeration, path, to);
  if (shape.reference && from.is_null()) {
    store(to, rep_id{0});
    return {};
  }
  return read_integer(from, shape.scalar, path, to);
}

Error read_plain(const json::value& from, const Shape& shape, const std::string& path, void* to);

Error read_member(const json::value& from, const Shape& shape, const std::string& path, void* to) {
  if (shape.array_length == 0) return read_plain(from, shape, path, to);
  const json::array* items = from.if_array();
  if (items == nullptr || items->size() != shape.array_length) {
    return invalid(path, fmt::format("must be an array of {}", shape.array_length));
  }
  for (std::size_t i = 0; i < items->size(); ++i) {
    void* item = offset_by(to, i * plain_size(shape));
    if (Error error = read_plain((*items)[i], shape, fmt::format("{}[{}]", path, i), item)) return error;
  }
  return {};
}

// Calls `read` with each of an object's values, and the field or struct member that its key names.
template <class Range, class Read>
Error read_object(const json::value& from, const Range& all, const std::string& path, Read read) {
  using Named = typename Range::value_type;
  if (!from.is_object()) return invalid(path, "must be a JSON object");
  boost::unordered_flat_map<std::string_view, const Named*, std::hash<std::string_view>> by_name(all.size());
  for (const Named& named : all) by_name.emplace(named.name, &named);
  for (const json::key_value_pair& pair : from.get_object()) {
    const std::string_view key = pair.key();
    const auto found = by_name.find(key);
    if (found == by_name.end()) return unknown_name(path, "field", key, all);
    const Named& named = *found->second;
    if (Error error = read(pair.value(), named, path + '.' + named.name)) return error;
  }
  return {};
}

// Reads one scalar or struct.
Error read_plain(const json::value& from, const Shape& shape, const std::string& path, void* to) {
  if (shape.form != Shape::Form::Struct) return read_scalar(from, shape, path, to);
  return read_object(from, shape.structure->members, path,
                     [&](const json::value& item, const Struct::Member& member, const std::string& inner) {
                       return read_member(item, member.shape, inner, offset_by(to, member.offset));
                     });
}

template <class T>
std::string must_lie_in(T least, T most) {
  return fmt::format("must lie in {}..{}", least, most);
}

std::string what_is_allowed(const Variable& variable) {
  if (variable.enumeration != nullptr) return "must be a value of " + variable.enumeration->name;
  if (variable.coding == Coding::Quaternion) return "must be a quaternion of length 1";
  if (variable.coding == Coding::Quantised) return must_lie_in(variable.minimum, variable.maximum);
  if (variable.coding != Coding::Integer) return "must be finite";
  const auto lowest = static_cast<std::uint64_t>(variable.lowest);
  if (variable.scalar == Scalar::U64) return must_lie_in(lowest, lowest + variable.span);
  return must_lie_in(variable.lowest, static_cast<std::int64_t>(lowest + variable.span));
}

// Takes the words with which a float that is not finite is written.
bool read_non_finite(const json::value& from, const Variable& variable, void* value) {
  using Limits = std::numeric_limits<double>;
  if (variable.non_finite == NonFinite::None || (from != "inf" && from != "-inf" && from != "nan")) return false;
  const double infinity = from == "inf" ? Limits::infinity() : -Limits::infinity();
  store_real(variable.scalar, address_of(variable, value), from == "nan" ? Limits::quiet_NaN() : infinity);
  return true;
}

class JsonReader {
 public:
  explicit JsonReader(Arena& arena) : arena_(&arena) {}

  Error read_element(const json::value& from, const Type& type, const std::string& path, void* value) {
    return type.bare ? read_field(from, {type, value}, type.fields.front(), path)
                     : read_table(from, {type, value}, path);
  }

 private:
  Error read_table(const json::value& from, TableRef to, const std::string& path) {
    return read_object(from, to.fields, path,
                       [&](const json::value& item, const Field& field, const std::string& inner) {
                         return read_field(item, to, field, inner);
                       });
  }

  Error read_field(const json::value& from, TableRef to, const Field& field, const std::string& path) {
    if (field.shape.vector) return read_elements(from, to.variable(field), to.value, path);
    if (from.is_null() && (field.selector >= 0 || field.shape.boxed)) return {};
    if (field.shape.form != Shape::Form::Union) return read_value(from, to, field, path);
    if (!from.is_object() || from.get_object().size() != 1) {
      return invalid(path, "must be null, or an object with one of " + names_of(field.members));
    }
    return read_object(
        from, field.members, path, [&](const json::value& item, const Field& member, const std::string& inner) {
          choose_member(to, field, member);
          const bool stays_empty = member.shape.boxed && depth_ == kMostDepth;
          return stays_empty ? read_defaults(item, *member.shape.table, inner) : read_value(item, to, member, inner);
        });
  }

  // A union's member that is too deep stays empty, and so is written with its defaults.
  Error read_defaults(const json::value& from, const Type& type, const std::string& path) {
    OwnedStruct given(type.layout);
    if (Error error = read_table(from, {type, given.get()}, path)) return error;
    return same_struct(type.layout, given.get(), type.layout.defaults.data()) ? Error() : too_deep(path);
  }

  static Error too_deep(const std::string& path) {
    return invalid(path, fmt::format("is nested more than {} deep", kMostDepth));
  }

  Error read_value(const json::value& from, TableRef to, const Field& field, const std::string& path) {
    if (field.shape.boxed) return deeper(path, [&] { return read_table(from, edit_table(to, field), path); });
    if (field.shape.form == Shape::Form::Table) return read_table(from, edit_table(to, field), path);
    const Variable& first = to.variable(field);
    if (first.is_string()) {
      if (!from.is_string()) return invalid(path, "must be a string");
      const std::string_view text = from.get_string();
      if (Error error = check_length(first, path, text)) return error;
      store_string(first, to.value, first.borrowed ? arena_->keep(text) : text);
      return {};
    }
    set_present(to, field);
    if (!read_non_finite(from, first, to.value)) {
      if (Error error = read_plain(from, field.shape, path, offset_by(to.value, field.offset))) return error;
    }
    for (const Variable& variable : variables_of(*to.layout, field)) {
      if (admit_value(variable, to.value)) continue;
      // Only the variable's own path names a struct's member, and only `path` says in which entry it lies.
      return invalid(field.shape.form == Shape::Form::Struct ? variable.path : path, what_is_allowed(variable));
    }
    return {};
  }

  Error read_elements(const json::value& from, const Variable& variable, void* value, const std::string& path) {
    const json::array* items = from.if_array();
    if (items == nullptr) return invalid(path, "must be an array");
    if (Error error = check_count(variable, path, items->size()); error || items->empty()) return error;
    const auto read_all = [&] {
      Error error;
      std::size_t next = 0;
      const auto read_next = [&](void* element) {
        error = read_element((*items)[next], *variable.entry, fmt::format("{}[{}]", path, next), element);
        ++next;
        return !error;
      };
      const bool filled =
          operations_of(variable).fill(variable, address_of(variable, value), items->size(), arena_, read_next);
      return filled || error ? error
                             : invalid(fmt::format("{}[{}]", path, next - 1), "has the key of an earlier entry");
    };
    return variable.coding == Coding::Collection ? deeper(path, read_all) : read_all();
  }

  Error deeper(const std::string& path, FunctionRef<Error()> read) {
    if (depth_ == kMostDepth) return too_deep(path);
    ++depth_;
    Error error = read();
    --depth_;
    return error;
  }

  Arena* arena_;
  unsigned depth_ = 0;
};

}  // namespace

Error read_json(std::string_view text, OwnedValue& value) {
  const Type& type = value.type();
  boost::system::error_code syntax;
  json::parse_options options;
  options.max_depth = 8 * kMostDepth;
  const json::value root = json::parse(text, syntax, {}, options);
  if (syntax) return {REP_INVALID, fmt::format("the text for {} is not JSON: {}", type.name, syntax.message())};
  return JsonReader(value.arena()).read_element(root, type, type.name.substr(type.name.rfind('.') + 1), value.get());
}

}  // namespace replicate::impl
