#include "codec/packed/patches.h"

#include "codec/packed/values.h"
#include "codec/packed/whole_values.h"
#include "codec/state/collection_record.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

using Change = CollectionRecord::Change;

constexpr unsigned kAccessBits = 2;

const Variable& map_key_of(const Variable& map) { return map.element->variables[map.entry->key_variable()]; }

class CollectionWriter {
 public:
  CollectionWriter(BitWriter& out, const CollectionRecord& record, Stamp since, FieldAccess access, unsigned depth)
      : out_(out), record_(record), variable_(record.variable()), since_(since), access_(access), depth_(depth) {}

  void write() {
    if (variable_.entry->contents.restricted) out_.put(static_cast<unsigned>(access_), kAccessBits);
    out_.put_bit(record_.needs_whole(since_));
    if (record_.needs_whole(since_)) {
      return ValuePacker(out_, access_, depth_).pack_elements(variable_, record_.committed());
    }
    const std::size_t length = record_.size();
    if (!variable_.keyed) write_length(out_, variable_, length);
    const std::vector<Change> changes = record_.changed_since(since_, access_);
    out_.put_number(static_cast<std::uint32_t>(changes.size()), 0);
    for (const Change& change : changes) {
      if (!variable_.keyed) out_.put(change.index, index_bits(length));
      write_change(change);
    }
  }

 private:
  void write_change(const Change& change) {
    const Layout& layout = *variable_.element;
    ValuePacker packer(out_, access_, depth_ + 1);
    out_.put_unary(static_cast<unsigned>(change.form));
    if (change.form == Change::Form::Whole) return packer.pack(layout, change.entry.value);
    if (change.form == Change::Form::Erased) {
      OwnedStruct holder(layout);
      store_key(*variable_.entry, change.key, holder.get());
      return packer.pack_variable(layout, map_key_of(variable_), holder.get());
    }
    if (variable_.keyed) packer.pack_variable(layout, map_key_of(variable_), change.entry.value);
    std::uint32_t next = 0;
    for (std::uint32_t i = 0; i < variable_.entry->visible_to(access_); ++i) {
      const Variable& member = layout.variables[i];
      if (!is_present(layout, member, change.entry.value) || !change.entry.has_changed(i, since_, access_)) continue;
      out_.put_number(i + 1 - std::exchange(next, i + 1), 1);
      if (member.indirect()) {
        write_patch(out_, change.entry, i, since_, access_, depth_ + 1);
      } else {
        packer.pack_variable(layout, member, change.entry.value);
      }
    }
    out_.put_number(0, 1);
  }

  BitWriter& out_;
  const CollectionRecord& record_;
  const Variable& variable_;
  Stamp since_;
  FieldAccess access_;
  unsigned depth_;
};

// A collection grows only by entries that are given, so a short packet cannot make a client allocate much.
class CollectionReader {
 public:
  // Without a `field`, the patch is only skipped.
  CollectionReader(BitReader& in, const Variable& variable, rep_collection** field, unsigned depth)
      : in_(in), variable_(variable), layout_(*variable.element), field_(field), depth_(depth) {}

  void read() {
    if (variable_.entry->contents.restricted) access_ = static_cast<FieldAccess>(in_.get(kAccessBits));
    if (access_ == FieldAccess::Host) in_.fail();
    if (in_.get_bit()) return read_whole_collection();
    const std::size_t length = variable_.keyed ? 0 : read_length(in_, variable_);
    while (!variable_.keyed && size() > length && in_.ok()) rep_collection_erase(field_, size() - 1);
    for (std::uint32_t count = in_.get_number(0); count > 0 && in_.ok(); --count) {
      const std::size_t index = in_.get32(index_bits(length));
      const std::uint64_t form = in_.get_unary();
      if (depth_ >= kMostDepth || form > static_cast<unsigned>(Change::Form::Erased)) in_.fail();
      if (in_.ok()) read_change(static_cast<Change::Form>(form), index);
    }
    if (field_ != nullptr && (variable_.keyed ? size() > variable_.max_length : size() != length)) in_.fail();
  }

 private:
  std::size_t size() const { return field_ != nullptr ? rep_collection_size(*field_) : 0; }

  void read_whole_collection() {
    rep_collection* skipped = nullptr;
    ValueUnpacker(in_, access_, depth_).unpack_elements(variable_, field_ != nullptr ? field_ : &skipped);
    rep_collection_assign(&skipped, nullptr);
  }

  void read_change(Change::Form form, std::size_t index) {
    OwnedStruct given(layout_);
    ValueUnpacker unpacker(in_, access_, depth_ + 1);
    if (form == Change::Form::Whole) {
      unpacker.unpack(layout_, given.get());
    } else if (variable_.keyed) {
      unpacker.unpack_variable(layout_, map_key_of(variable_), given.get());
    }
    if (field_ == nullptr) {
      if (form == Change::Form::Patched) read_variables(unpacker, given.get(), false);
      return;
    }
    if (!in_.ok()) return;
    if (variable_.keyed) index = find_entry(*field_, *variable_.entry, given.get());
    if (form == Change::Form::Patched && index < size()) {
      read_variables(unpacker, rep_collection_edit(field_, index), true);
    } else if (form == Change::Form::Erased && variable_.keyed) {
      if (index < size()) rep_collection_erase(field_, index);
    } else if (form != Change::Form::Whole || !set_entry(field_, variable_, index, given.get())) {
      in_.fail();
    }
  }

  void read_variables(ValueUnpacker& unpacker, void* entry, bool keep) {
    bool may_be_absent = false;
    std::uint64_t next = 0;
    for (std::uint32_t distance = in_.get_number(1); distance != 0 && in_.ok(); distance = in_.get_number(1)) {
      next += distance;
      if (next > variable_.entry->visible_to(FieldAccess::Owner)) break;
      const Variable& member = layout_.variables[static_cast<std::size_t>(next - 1)];
      may_be_absent = may_be_absent || member.selects || member.selector >= 0;
      if (member.indirect()) {
        read_patch(in_, member, keep ? entry : nullptr, depth_ + 1);
      } else {
        unpacker.unpack_variable(layout_, member, entry);
      }
    }
    if (next > variable_.entry->visible_to(FieldAccess::Owner)) in_.fail();
    if (may_be_absent) reset_absent(layout_, entry);
  }

  BitReader& in_;
  const Variable& variable_;
  const Layout& layout_;
  rep_collection** field_;
  unsigned depth_;
  FieldAccess access_ = FieldAccess::Owner;
};

}  // namespace

void write_patch(BitWriter& out, const StampedStruct& from, std::uint32_t index, Stamp since, FieldAccess access,
                 unsigned depth) {
  const Variable& variable = from.layout->variables[index];
  if (variable.coding == Coding::Vector) {
    write_vector(out, static_cast<const VectorRecord&>(from.record(index)), since);
  } else if (variable.coding == Coding::Collection) {
    CollectionWriter(out, static_cast<const CollectionRecord&>(from.record(index)), since, access, depth).write();
  } else {
    ValuePacker(out, access, depth).pack_variable(*from.layout, variable, from.value);
  }
}

void read_patch(BitReader& in, const Variable& variable, void* value, unsigned depth) {
  void* at = value != nullptr ? address_of(variable, value) : nullptr;
  if (variable.coding == Coding::Vector) return read_vector(in, variable, static_cast<rep_vector**>(at));
  if (variable.coding == Coding::Collection) return CollectionReader(in, variable, collection_field(at), depth).read();
  const std::size_t size = read_length(in, variable);
  std::string text(size <= in.remaining() / 8 ? size : in.fail(), '\0');
  for (char& byte : text) byte = static_cast<char>(in.get(8));
  if (!is_utf8(text)) in.fail();
  if (value != nullptr && in.ok()) store_string(variable, value, text);
}

}  // namespace replicate::impl
