// The client's half of update_values.h. A vector or collection grows only by elements that are given, so a short packet
// cannot make a client allocate much.
#include "codec/message/table_parser.h"
#include "codec/tables/update_values.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

using Table = TableParser::Table;

Error invalid_patch(const Layout& layout, const Field& field) {
  return malformed("an update has no valid patch for " + layout.type->name + "." + field.name);
}

// Calls visit(index, given) for each element that a patch's runs name, where `given` counts them. Returns false if that
// does, or if the runs do not fit the lengths.
bool for_each_in_runs(const protocol::Patch& patch, std::size_t count,
                      FunctionRef<bool(std::size_t, std::size_t)> visit) {
  if (size_of(patch.runs()) % 2 != 0) return false;
  std::size_t given = 0;
  for (std::uint32_t i = 0; i < size_of(patch.runs()); i += 2) {
    const std::uint32_t first = patch.runs()->Get(i);
    const std::uint64_t end = std::uint64_t{first} + patch.runs()->Get(i + 1);
    if (end == first || end - first > count - given || end > patch.length()) return false;
    for (std::size_t index = first; index < end; ++index) {
      if (!visit(index, given++)) return false;
    }
  }
  return true;
}

class UpdateValueReader {
 public:
  UpdateValueReader(Bytes values, std::vector<std::uint64_t>& aligned)
      : parser_(values, aligned, nullptr, kMostMemory) {}

  Error read(const protocol::Update& update, const Type& type, void* value) {
    Table root;
    if (Error error = parser_.open_root(type, root)) return error;
    return apply(root, {type, value}, update.fields(), update.patches());
  }

 private:
  // Ids must rise, so that no field is read twice.
  Error apply(Table from, TableRef to, const flatbuffers::Vector<std::uint16_t>* ids, const PatchList* patches) {
    std::uint32_t next_patch = 0;
    auto rest = to.fields.begin();
    for (std::uint32_t i = 0; i < size_of(ids); ++i) {
      const auto field = std::ranges::lower_bound(rest, to.fields.end(), ids->Get(i), {}, &Field::id);
      if (field == to.fields.end() || field->id != ids->Get(i)) {
        return malformed("an update names an unknown field of " + to.layout->type->name);
      }
      rest = field + 1;
      const bool patched = next_patch < size_of(patches) && patches->Get(next_patch)->field() == field->id;
      if (Error error =
              patched ? apply_patch(from, to, *field, *patches->Get(next_patch++)) : replace(from, to, *field)) {
        return error;
      }
    }
    return {};
  }

  Error replace(Table from, TableRef to, const Field& field) {
    if (field.shape.vector && to.variable(field).coding == Coding::Vector) return invalid_patch(*to.layout, field);
    reset_field(to, field);
    return parser_.read_field(from, to, field);
  }

  Error apply_patch(Table from, TableRef to, const Field& field, const protocol::Patch& patch) {
    if (!field.shape.vector) return apply_to_nested(from, to, field, patch);
    const Variable& variable = to.variable(field);
    TableParser::Elements elements;
    if (Error error = parser_.find_elements(from, field, variable, elements)) return error;
    if (patch.length() > variable.max_length) return invalid_patch(*to.layout, field);
    void* at = address_of(variable, to.value);
    Error error;
    const bool valid = variable.coding == Coding::Vector
                           ? apply_to_vector(elements, variable, static_cast<rep_vector**>(at), patch, error)
                           : apply_to_collection(elements, variable, collection_field(at), patch, error);
    return error || valid ? error : invalid_patch(*to.layout, field);
  }

  Error apply_to_nested(Table from, TableRef to, const Field& field, const protocol::Patch& patch) {
    const Field* holder = &field;
    if (field.shape.form == Shape::Form::Union) {
      if (Error error = parser_.find_member(from, field, holder)) return error;
    }
    if (holder == nullptr || holder->shape.form != Shape::Form::Table || size_of(patch.changes()) != 1 ||
        !parser_.has(from, field)) {
      return invalid_patch(*to.layout, field);
    }
    const protocol::Change& change = *patch.changes()->Get(0);
    if (change.edit() != protocol::Edit::Patch) return invalid_patch(*to.layout, field);
    if (holder != &field) choose_member(to, field, *holder);
    Table nested;
    if (Error error = parser_.open_nested(from, field, nested)) return error;
    if (Error error = holder->shape.boxed ? parser_.enter_collection(to.variable(*holder)) : Error()) return error;
    Error error = apply(nested, edit_table(to, *holder), change.fields(), change.patches());
    if (holder->shape.boxed) parser_.leave_collection();
    return error;
  }

  // This and the next two return false for a patch that is not valid, and may set `error` to say more.
  bool apply_to_vector(const TableParser::Elements& elements, const Variable& variable, rep_vector** field,
                       const protocol::Patch& patch, Error& error) {
    const auto size = [&] { return vector_operations().count(field); };
    if (patch.length() < size()) rep_vector_resize(field, variable.element->size, patch.length());
    const auto read_element = [&](std::size_t index, std::size_t given) {
      if (index == size()) rep_vector_resize(field, variable.element->size, index + 1);
      return index < size() &&
             !(error = parser_.read_element(elements, given, variable, rep_vector_edit(field, index, 1)));
    };
    return for_each_in_runs(patch, elements.count, read_element) && size() == patch.length();
  }

  bool apply_to_collection(const TableParser::Elements& elements, const Variable& variable, rep_collection** field,
                           const protocol::Patch& patch, Error& error) {
    const auto size = [&] { return rep_collection_size(*field); };
    if (size_of(patch.changes()) != elements.count) return false;
    error = parser_.enter_collection(variable);
    if (error) return false;
    const auto apply_next = [&](std::size_t index, std::size_t given) {
      return apply_to_entry(elements, given, variable, field, index,
                            *patch.changes()->Get(static_cast<std::uint32_t>(given)), error);
    };
    bool valid = true;
    if (variable.keyed) {
      for (std::size_t given = 0; given < elements.count && valid; ++given) valid = apply_next(0, given);
    } else {
      while (size() > patch.length()) rep_collection_erase(field, size() - 1);
      valid = for_each_in_runs(patch, elements.count, apply_next) && size() == patch.length();
    }
    parser_.leave_collection();
    return valid && size() <= variable.max_length;
  }

  bool apply_to_entry(const TableParser::Elements& elements, std::size_t given, const Variable& variable,
                      rep_collection** field, std::size_t index, const protocol::Change& change, Error& error) {
    const Type& type = *variable.entry;
    OwnedStruct value(type.layout);
    if (change.edit() == protocol::Edit::Whole) {
      return !(error = parser_.read_element(elements, given, variable, value.get())) &&
             set_entry(field, variable, index, value.get());
    }
    Table entry;
    if (type.bare) return false;
    error = parser_.open_element(elements, given, variable, entry);
    if (error) return false;
    if (variable.keyed) {
      const Field& key = type.fields[static_cast<std::size_t>(type.key_field)];
      error = parser_.read_field(entry, {type, value.get()}, key);
      if (error) return false;
      index = find_entry(*field, type, value.get());
    }
    const bool held = index < rep_collection_size(*field);
    if (change.edit() == protocol::Edit::Erase && variable.keyed) {
      if (held) rep_collection_erase(field, index);
      return true;
    }
    return change.edit() == protocol::Edit::Patch && held &&
           !(error = apply(entry, {type, rep_collection_edit(field, index)}, change.fields(), change.patches()));
  }

  TableParser parser_;
};

}  // namespace

Error read_update_values(const protocol::Update& update, const Type& type, void* value,
                         std::vector<std::uint64_t>& aligned) {
  return UpdateValueReader(bytes_of(update.values()), aligned).read(update, type, value);
}

}  // namespace replicate::impl
