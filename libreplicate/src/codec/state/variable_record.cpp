#include "codec/state/variable_record.h"

#include "codec/state/collection_record.h"
#include "codec/state/vector_record.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

// A string is always sent whole. The snapshot keeps it alive for the committed copy of the struct.
class StringRecord final : public VariableRecord {
 public:
  StringRecord(const Variable& variable, const Layout& layout)
      : VariableRecord(variable), default_(address_of(variable, layout.defaults.data())), text_(variable) {}

  bool has_default() const override { return string_operations().equal(variable(), text_.at(), default_); }
  std::size_t rough_size() const override { return size_ / 4; }

 private:
  FieldAccess find_changes(const void* value, const Commit& commit) override {
    if (text_.is_of(value)) return FieldAccess::Host;
    const bool same = string_operations().equal(variable(), text_.at(), address_of(variable(), value));
    text_.take(value);
    if (same) return FieldAccess::Host;
    size_ = sent_text(variable(), value).size();
    if (size_ != load_string(variable(), value).size() && commit.clamped != nullptr) {
      commit.clamped->push_back(&variable());
    }
    return FieldAccess::Public;
  }

  const void* default_;
  Snapshot text_;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<VariableRecord> VariableRecord::make(const Layout& layout, const Variable& variable) {
  if (variable.coding == Coding::Vector) return std::make_unique<VectorRecord>(variable);
  if (variable.coding == Coding::Collection) return std::make_unique<CollectionRecord>(variable);
  return std::make_unique<StringRecord>(variable, layout);
}

Snapshot::~Snapshot() { operations_of(*variable_).release(&pointer_); }

void Snapshot::take(const void* value) {
  void* before = std::exchange(pointer_, load<void*>(address_of(*variable_, value)));
  operations_of(*variable_).share(&pointer_);
  operations_of(*variable_).release(&before);
}

}  // namespace replicate::impl
