// A save that has been read and checked, with its values as structs of the host's schema. Everything that can fail in
// loading happens here, before the world is touched.
#pragma once

#include "host/saves/contents.h"
#include "host/saves/load_plan.h"
#include "storage/record_file.h"

namespace replicate::impl {

// The structs of one saved type, which this owns until they are moved into a store.
class DecodedObjects {
 public:
  DecodedObjects(const SavedObjects& its_list, const Type& its_type) : list(&its_list), type(&its_type) {}
  DecodedObjects(const DecodedObjects&) = delete;
  DecodedObjects& operator=(const DecodedObjects&) = delete;
  ~DecodedObjects();

  // Adds a struct with the defaults. It lasts until the next call.
  void* add();
  // Swaps the contents of struct number `i` with those of `value`.
  void swap(std::size_t i, void* value);

  const SavedObjects* list;
  const Type* type;

 private:
  Buffer structs_;
};

class DecodedSave {
 public:
  // The objects of a type that the host's schema has dropped leave their indices free.
  Error load(const std::string& path, const Schema& host);
  Error load(Bytes bytes, const Schema& host);

  SaveContents contents;
  std::deque<DecodedObjects> objects;
  LoadPlan plan;

 private:
  // `opened` is the result of opening the file.
  Error read(RecordFile& file, Error opened, const Schema& host);
  Error decode(const RecordFile& file);
  void drop(const SavedObjects& list, const Type& saved);

  std::shared_ptr<const Schema> saved_schema_;  // Null if it is the host's.
};

}  // namespace replicate::impl
