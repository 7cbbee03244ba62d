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

  template <class Named>
  Error take_one_of(const std::vector<Named>& all, const Named*& found) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(".["));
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

}  // namespace

Error find_path(const Type& type, std::string_view name, Path& path) {
  NameReader reader(type, name);
  const Field* field = nullptr;
  if (Error error = reader.take_one_of(type.fields, field)) return error;
  const Variable* first = &variables_of(type, *field).front();
  path = {.type = &type, .layout = &type.layout, .variable = first, .offset = field->offset};
  if (field->shape.vector) {
    path.vector = first;
    if (reader.done()) return {};
    if (!reader.take("[]")) return reader.fail(fmt::format("is a vector; its elements are \"{}[]\"", field->name));
    path.layout = first->element.get();
    path.offset = 0;
  }
  return descend(reader, field->shape, path);
}

}  // namespace replicate::impl
