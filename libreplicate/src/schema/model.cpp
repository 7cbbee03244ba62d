#include "schema/model.h"

#include <algorithm>

namespace replicate::impl {

const Type* Schema::find(rep_type key) const {
  const auto found = std::ranges::lower_bound(by_key, key, {}, &Type::key);
  return found != by_key.end() && (*found)->key == key ? *found : nullptr;
}

}  // namespace replicate::impl
