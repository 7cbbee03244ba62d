// The operations on a string that has no `max_length` of its own, and the function of c/dynamic_string.h.
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

rep_string** string_field(void* at) { return static_cast<rep_string**>(at); }

std::string_view text_at(const void* at) {
  const auto* string = static_cast<const rep_string*>(load<const void*>(at));
  return string != nullptr ? std::string_view(string->data, string->size) : "";
}

class StringOperations final : public Operations {
 public:
  void share(void* at) const override {
    auto* storage = static_cast<StringStorage*>(*string_field(at));
    if (storage == nullptr) return;
    if (storage->sharers == StringStorage::kUncounted) return duplicate(at);
    ++storage->sharers;
  }
  void duplicate(void* at) const override {
    if (*string_field(at) != nullptr) *string_field(at) = new StringStorage(text_at(at), 1);
  }
  void release(void* at) const override { rep_string_assign(string_field(at), {}); }
  bool equal(const Variable& /*variable*/, const void* a, const void* b) const override {
    return text_at(a) == text_at(b);
  }
  void round(const Variable& variable, void* at, unsigned /*depth*/) const override {
    const std::string_view text = text_at(at);
    const std::size_t size = valid_utf8_prefix(text, variable.max_length);
    if (size != text.size()) rep_string_assign(string_field(at), {text.data(), size});
  }
};

}  // namespace

const Operations& string_operations() {
  static constexpr StringOperations kOperations;
  return kOperations;
}

}  // namespace replicate::impl

void rep_string_assign(rep_string** field, rep_text text) noexcept {
  using replicate::impl::StringStorage;
  auto* before = static_cast<StringStorage*>(*field);
  *field = text.size != 0 ? new StringStorage({text.data, text.size}, 1) : nullptr;
  if (before != nullptr && before->sharers != StringStorage::kUncounted && --before->sharers == 0) delete before;
}
