// Walks one value by its TablePlan, and writes it in the other schema's layout. converter.h makes one of these for each
// object, message or input that it converts.
#pragma once

#include "base/arena.h"
#include "codec/convert/plan.h"
#include "codec/state/change_record.h"
#include "codec/value/fields.h"

namespace replicate::impl {

class TableConverter {
 public:
  TableConverter() = default;
  // For a message. It makes no more elements once those would take more than `most_memory`.
  TableConverter(Arena& arena, std::size_t most_memory) : arena_(&arena), most_memory_(most_memory) {}
  // The record says which elements of the object's own vectors changed in the tick `now`.
  TableConverter(const void* object, const ChangeRecord& record, Stamp now)
      : object_(object), record_(&record), now_(now) {}

  // Makes the struct `to` the conversion of `from`. If `before` is not null, `to` is the conversion of that already,
  // and the elements that the two have in common are left alone.
  void convert(const TablePlan& plan, const void* before, const void* from, void* to);
  // What the elements take, or would have taken.
  std::size_t memory() const { return memory_; }

 private:
  // The three structs in which one field lies.
  struct Structs {
    TableView before;
    TableView from;
    TableRef to;
  };

  bool may_make(const Variable& variable, std::size_t count);
  void convert_field(const FieldPlan& field, const Structs& in);
  void convert_table(const FieldPlan& field, const Structs& in);
  void convert_union(const FieldPlan& field, const Structs& in);
  void convert_elements(const FieldPlan& field, const Structs& in);
  void convert_vector(const FieldPlan& field, const Structs& in);
  void convert_entries(const FieldPlan& field, const Structs& in);

  Arena* arena_ = nullptr;
  const void* object_ = nullptr;
  const ChangeRecord* record_ = nullptr;
  Stamp now_ = 0;
  unsigned depth_ = 0;  // The collections around the source's field.
  std::size_t memory_ = 0;
  std::size_t most_memory_ = SIZE_MAX;
};

}  // namespace replicate::impl
