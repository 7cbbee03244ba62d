#include "server/inspector/vector_pages.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <fmt/core.h>
#include <replicate/c/vector.h>

namespace replicate::server::inspector {
namespace {

// A page of large elements holds fewer of them, but always one.
constexpr std::size_t kLargestPageBytes = 256 << 10;

// Returns null if the vector is empty.
const rep_vector* vector_at(const void* object, std::size_t offset) {
  return *reinterpret_cast<const rep_vector* const*>(static_cast<const std::byte*>(object) + offset);
}

}  // namespace

VectorPages::VectorPages(const InspectedWorld& inspected, AnyId id, const Query& query) : schema_(inspected.schema) {
  const std::uint64_t elements = query.required_number("elements");
  if (elements == 0) throw RequestError(kBadRequest, "elements must be at least 1");
  const rep_world* world = inspected.world.handle();
  const TypeInfo type = schema_.find(rep_world_type_of(world, id.bits)).value_or(TypeInfo{});
  const void* object = rep_world_find(world, id.bits, type.type);
  const std::vector<FieldInfo> fields = schema_.fields(type);
  for (const VariableInfo& variable : variables(type.layout)) {
    if (variable.coding != REP_CODING_VECTOR) continue;
    Page& page = pages_.emplace_back();
    page.field = fields[variable.field].name;
    page.offset = variable.offset;
    page.element_bytes = describe(variable.element).bytes;
    const rep_vector* vector = vector_at(object, page.offset);
    page.length = vector != nullptr ? std::min<std::size_t>(vector->size, variable.max_length) : 0;
    page.skip = std::min<std::uint64_t>(query.number(fmt::format("skip.{}", page.field)).value_or(0), page.length);
    page.limit = std::min<std::uint64_t>(elements, std::max<std::size_t>(1, kLargestPageBytes / page.element_bytes));
  }
  // If every vector fits its page, the world's own JSON is used. Only the world knows what clients hold in place of a
  // value that it refused, such as NaN.
  if (std::ranges::any_of(pages_, [](const Page& page) { return page.skip != 0 || page.length > page.limit; })) {
    copy(type, object);
  } else {
    whole_ = inspected.world.json(id);
  }
}

void VectorPages::copy(const TypeInfo& type, const void* object) {
  copy_ = std::make_shared<Value>(schema_, type.type);
  auto* bytes = static_cast<std::byte*>(copy_->data());
  std::memcpy(bytes, object, describe(type.layout).bytes);
  for (const Page& page : pages_) {
    // The copied field still points to the object's vector, which the copy must not free.
    auto** field = reinterpret_cast<rep_vector**>(bytes + page.offset);
    *field = nullptr;
    const std::size_t count = std::min(page.limit, page.length - page.skip);
    if (count == 0) continue;
    const auto* all = static_cast<const std::byte*>(vector_at(object, page.offset)->data);
    rep_vector_resize(field, page.element_bytes, count);
    std::memcpy(rep_vector_edit(field, 0, count), all + page.skip * page.element_bytes, count * page.element_bytes);
  }
}

std::string VectorPages::fields_json() const {
  if (!copy_) return whole_;
  rep_round(schema_.handle(), copy_->type(), copy_->data());
  return to_json(schema_, copy_->type(), copy_->data());
}

json::object VectorPages::describe_pages() const {
  json::object pages;
  for (const Page& page : pages_) {
    pages[page.field] = json::object{{"length", page.length}, {"skip", page.skip}, {"limit", page.limit}};
  }
  return pages;
}

}  // namespace replicate::server::inspector
