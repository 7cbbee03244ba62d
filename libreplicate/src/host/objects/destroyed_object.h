// The last state of a destroyed object. The store frees the object when its step ends, but its removal carries its last
// values, and may have to be sent long afterwards. So the views that lack those values share one of these.
#pragma once

#include <vector>

#include "codec/state/change_record.h"

namespace replicate::impl {

class DestroyedObject {
 public:
  // The object's own record may only be destroyed afterwards.
  explicit DestroyedObject(ChangeRecord record)
      : words_(record.type_codec().record_words), record_(record.move_to(words_.data())) {}
  DestroyedObject(const DestroyedObject&) = delete;
  DestroyedObject& operator=(const DestroyedObject&) = delete;
  ~DestroyedObject() { record_.destroy(); }

  const ChangeRecord& record() const { return record_; }

 private:
  std::vector<Word> words_;
  ChangeRecord record_;
};

}  // namespace replicate::impl
