#include "codec/reflect/path.h"

#include <charconv>

#include "codec/reflect/name_errors.h"
#include "codec/value/fields.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// Takes a path's name apart from the left. Its errors quote as much of the name as was understood.
class NameReader {
 public:
  NameReader(const Type& type, std::string_view name) : table_(last_part(type.name)), name_(name), rest_(name) {}

  bool done() const { return rest_.empty(); }
  bool sees(std::string_view mark) const { return rest_.starts_with(mark); }

  bool take(std::string_view mark) {
    const bool there = sees(mark);
    if (there) rest_.remove_prefix(mark.size());
    return there;
  }

  template <class Range, class Named>
  Error take_one_of(const Range& all, const Named*& found) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(".[?"));
    const auto named = std::ranges::find(all, word, &Named::name);
    if (named == all.end()) return unknown_name(so_far(), "field", word, all);
    rest_.remove_prefix(word.size());
    found = &*named;
    return {};
  }

  // Reads "[i]", and moves `offset` on to that item.
  Error take_index(std::size_t count, std::size_t stride, std::size_t& offset) {
    std::size_t index = count;
    const std::size_t close = rest_.find(']');
    const bool closed = sees("[") && close != std::string_view::npos;
    if (!closed || std::from_chars(&rest_[1], &rest_[close], index).ptr != &rest_[close] || index >= count) {
      return fail(fmt::format("needs an index from [0] to [{}]", count - 1));
    }
    rest_.remove_prefix(close + 1);
    offset += index * stride;
    return {};
  }

  Error finish() const { return done() ? Error{} : fail(fmt::format("has no part \"{}\"", printable(rest_, 64))); }
  Error fail(std::string_view why) const { return invalid(so_far(), why); }

  std::string so_far() const {
    std::string text = qualify(table_, name_.substr(0, name_.size() - rest_.size()));
    if (text.back() == '.') text.pop_back();
    return text;
  }

 private:
  std::string_view table_;
  std::string_view name_;
  std::string_view rest_;
};

const Variable& variable_at(const Layout& layout, std::size_t offset) {
  return *std::ranges::find_if(layout.variables, [&](const Variable& one) { return offset - one.offset < one.size; });
}

// Goes down through structs and arrays to one number or string.
Error descend(NameReader& reader, const Shape& shape, Path& path) {
  path.variable = &variable_at(*path.layout, path.offset);
  if (shape.form != Shape::Form::Struct) return reader.finish();
  const Struct& structure = *shape.structure;
  if (path.variable->coding == Coding::Quaternion && structure.size == path.variable->size && reader.sees("[")) {
    if (Error error = reader.take_index(4, sizeof(float), path.offset)) return error;
    return reader.finish();
  }
  if (!reader.take(".")) return reader.fail("is a struct; name one of its fields: " + names_of(structure.members));
  const Struct::Member* member = nullptr;
  if (Error error = reader.take_one_of(structure.members, member)) return error;
  path.offset += member->offset;
  if (const std::size_t count = member->shape.array_length; count != 0) {
    if (Error error = reader.take_index(count, plain_size(member->shape), path.offset)) return error;
  }
  return descend(reader, member->shape, path);
}

// Follows a name through tables, unions and vectors, and notes each step.
class PathFinder {
 public:
  PathFinder(NameReader& reader, Path& path) : reader_(reader), path_(path) {}

  Error enter_table(std::span<const Field> fields) {
    const Field* field = nullptr;
    if (Error error = reader_.take_one_of(fields, field)) return error;
    if (path_.outermost == nullptr) path_.outermost = field;
    return enter_field(*field);
  }

  Error enter_member(const Field& field) {
    const Field* member = nullptr;
    if (Error error = reader_.take_one_of(field.members, member)) return error;
    path_.steps.push_back({Step::Kind::Member, &field, member});
    return enter_value(*member);  // NOLINT(clang-analyzer-core.NonNullParamChecker): it is set without an error.
  }

  Error enter_field(const Field& field) {
    if (field.shape.vector) return enter_vector(field);
    if (field.shape.form == Shape::Form::Union) return reader_.take(".") ? enter_member(field) : end_at_selector(field);
    if ((field.shape.optional || field.shape.boxed) && reader_.take("?")) return end_at_selector(field);
    return enter_value(field);
  }

 private:
  using Step = Path::Step;

  Error enter_value(const Field& field) {
    if (field.shape.form == Shape::Form::Table) return enter_nested(field);
    if (field.shape.optional) path_.steps.push_back({Step::Kind::Optional, &field});
    path_.offset = field.offset;
    return descend(reader_, field.shape, path_);
  }

  Error enter_nested(const Field& field) {
    path_.steps.push_back({Step::Kind::Table, &field});
    if (!field.shape.boxed) return enter_after_dot(field.members);
    if (Error error = go_deeper()) return error;
    path_.layout = &field.shape.table->layout;
    return enter_after_dot(field.shape.table->fields);
  }

  Error enter_after_dot(std::span<const Field> fields) {
    return reader_.take(".") ? enter_table(fields)
                             : reader_.fail("is a table; name one of its fields: " + names_of(fields));
  }

  Error enter_vector(const Field& field) {
    const Variable& vector = end_at(field.first_variable);
    if (path_.vector != nullptr) {
      return reader_.done() ? Error() : reader_.fail("is a vector in a vector; look it up in the entry's own type");
    }
    path_.vector = &vector;
    path_.steps_to_vector = path_.steps.size();
    if (reader_.done()) return {};
    if (!reader_.take("[]")) return reader_.fail(fmt::format("is a vector; its elements are \"{}[]\"", field.name));
    if (Error error = vector.coding == Coding::Collection ? go_deeper() : Error()) return error;
    path_.steps.push_back({Step::Kind::Elements, &field});
    path_.layout = vector.element;
    return vector.entry->bare ? enter_field(vector.entry->fields.front()) : enter_after_dot(vector.entry->fields);
  }

  // What lies deeper could never be sent.
  Error go_deeper() {
    return ++depth_ <= kMostDepth ? Error() : reader_.fail(fmt::format("is nested more than {} deep", kMostDepth));
  }

  Error end_at_selector(const Field& field) {
    path_.selected = &field;
    end_at(field.shape.boxed ? field.first_variable : static_cast<std::uint32_t>(field.selector));
    return reader_.finish();
  }

  const Variable& end_at(std::uint32_t index) {
    path_.variable = &path_.layout->variables[index];
    path_.offset = path_.variable->offset;
    return *path_.variable;
  }

  NameReader& reader_;
  Path& path_;
  unsigned depth_ = 0;
};

}  // namespace

// The bare type of a union has no field to name. Its paths begin with a member, and the empty one is its selector.
Error find_path(const Type& type, std::string_view name, Path& path) {
  NameReader reader(type, name);
  path = {.type = &type, .layout = &type.layout};
  PathFinder finder(reader, path);
  if (!type.bare) return finder.enter_table(type.fields);
  path.outermost = &type.fields.front();
  return name.empty() ? finder.enter_field(*path.outermost) : finder.enter_member(*path.outermost);
}

}  // namespace replicate::impl
