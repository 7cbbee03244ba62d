#include "server/inspector/object_pages.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <utility>

#include <fmt/core.h>
#include <replicate/c/dynamic_string.h>
#include <replicate/c/vector.h>

#include "server/inspector/layouts.h"

namespace replicate::server::inspector {
namespace {

// A page of large elements holds fewer of them. What lies inside its entries counts too.
constexpr std::size_t kLargestPageBytes = 256 << 10;
// Allocating an entry or a string takes at least as long as copying this many bytes.
constexpr std::size_t kAllocationBytes = 256;
// Collections that lie deeper than this are never sent.
constexpr unsigned kMostDepth = 32;

template <class T>
const T* pointer_at(const void* value, const VariableInfo& variable) {
  return *reinterpret_cast<const T* const*>(static_cast<const std::byte*>(value) + variable.offset);
}

template <class T>
T** field_at(void* value, const VariableInfo& variable) {
  return reinterpret_cast<T**>(static_cast<std::byte*>(value) + variable.offset);
}

// Returns the text of a string, or else the variable's own bytes. That is how a map takes its keys.
std::string_view bytes_of(const void* value, const VariableInfo& variable) {
  const char* at = static_cast<const char*>(value) + variable.offset;
  if (variable.coding == REP_CODING_DYNAMIC_STRING) {
    const auto* string = pointer_at<rep_string>(value, variable);
    return string != nullptr ? std::string_view(string->data, string->size) : "";
  }
  if (variable.coding != REP_CODING_STRING) return {at, variable.bytes};
  std::uint32_t size = 0;
  std::memcpy(&size, at, sizeof(size));
  return {at + sizeof(size), std::min(size, variable.max_length)};
}

// Each of the object's own vectors and collections has the room of one page, and gets at least one element. So does any
// that the query names. The others share the room of the page that they lie in, and may get no element.
class PageCopier {
 public:
  PageCopier(const Query& query, std::vector<ElementPage>& pages)
      : query_(query), pages_(pages), elements_(query.required_number("elements")) {
    if (elements_ == 0) throw RequestError(kBadRequest, "elements must be at least 1");
  }

  // `to` holds the layout's defaults.
  void copy_struct(const rep_layout* layout, const void* from, void* to, const std::string& path) {
    for (const VariableInfo& variable : variables_of(layout)) {
      if (variable.element != nullptr) {
        copy_page(variable, from, to, path);
      } else if (variable.coding == REP_CODING_DYNAMIC_STRING) {
        const std::string_view text = bytes_of(from, variable).substr(0, variable.max_length);
        rep_string_assign(field_at<rep_string>(to, variable), {text.data(), text.size()});
        spent_ += text.empty() ? 0 : text.size() + kAllocationBytes;
      } else {
        std::memcpy(static_cast<std::byte*>(to) + variable.offset,
                    static_cast<const std::byte*>(from) + variable.offset, variable.bytes);
      }
    }
  }

 private:
  const std::vector<VariableInfo>& variables_of(const rep_layout* layout) {
    const auto [found, fresh] = layouts_.try_emplace(layout);
    if (fresh) found->second = variables(layout);
    return found->second;
  }

  std::size_t length_of(const VariableInfo& variable, const void* from) const {
    if (variable.coding == REP_CODING_COLLECTION) {
      return depth_ < kMostDepth ? rep_collection_size(pointer_at<rep_collection>(from, variable)) : 0;
    }
    const auto* vector = pointer_at<rep_vector>(from, variable);
    return vector != nullptr ? vector->size : 0;
  }

  void copy_page(const VariableInfo& variable, const void* from, void* to, const std::string& holder) {
    const bool nested = depth_ > 0;
    ElementPage page;
    page.length = std::min<std::size_t>(length_of(variable, from), variable.max_length);
    if (nested && page.length == 0) return;
    page.path = join_paths(holder, path_in_layout(variable));
    const std::optional<std::uint64_t> skip = query_.number("skip." + page.path);
    page.skip = std::min<std::uint64_t>(skip.value_or(0), page.length);
    const bool own_room = !nested || skip.has_value();
    const std::size_t spent_around = own_room ? std::exchange(spent_, 0) : 0;
    if (variable.coding == REP_CODING_VECTOR) {
      copy_elements(variable, from, to, page);
    } else {
      copy_entries(variable, from, to, page);
    }
    if (own_room) spent_ = spent_around;
    if (!nested || page.is_cut()) pages_.push_back(std::move(page));
  }

  void copy_elements(const VariableInfo& variable, const void* from, void* to, ElementPage& page) {
    const std::size_t stride = describe(variable.element).bytes;
    if (spent_ >= kLargestPageBytes) return;
    page.limit = std::min<std::uint64_t>(elements_, std::max<std::size_t>(1, (kLargestPageBytes - spent_) / stride));
    const std::size_t count = std::min(page.limit, page.length - page.skip);
    if (count == 0) return;
    rep_vector** field = field_at<rep_vector>(to, variable);
    const auto* all = static_cast<const std::byte*>(pointer_at<rep_vector>(from, variable)->data);
    rep_vector_resize(field, stride, count);
    std::memcpy(rep_vector_edit(field, 0, count), all + page.skip * stride, count * stride);
    spent_ += count * stride + kAllocationBytes;
  }

  void copy_entries(const VariableInfo& variable, const void* from, void* to, ElementPage& page) {
    const std::size_t wanted = std::min<std::uint64_t>(elements_, page.length - page.skip);
    std::size_t count = 0;
    ++depth_;
    for (; count < wanted && spent_ < kLargestPageBytes; ++count) {
      const std::size_t index = page.skip + count;
      const void* entry = rep_collection_at(pointer_at<rep_collection>(from, variable), index);
      spent_ += describe(variable.element).bytes + kAllocationBytes;
      copy_struct(variable.element, entry, add_entry(variable, entry, field_at<rep_collection>(to, variable)),
                  variable.boxed ? page.path : fmt::format("{}[{}]", page.path, index));
    }
    --depth_;
    page.limit = count < wanted ? count : elements_;
  }

  void* add_entry(const VariableInfo& variable, const void* original, rep_collection** field) {
    if (variable.key < 0) return rep_collection_insert(field, variable.element, rep_collection_size(*field));
    const std::string_view key = bytes_of(original, variables_of(variable.element)[variable.key]);
    return rep_collection_emplace(field, variable.element, key.data(), key.size());
  }

  const Query& query_;
  std::vector<ElementPage>& pages_;
  std::uint64_t elements_;
  std::map<const rep_layout*, std::vector<VariableInfo>> layouts_;
  std::size_t spent_ = 0;  // The bytes of the current page's room that are taken.
  unsigned depth_ = 0;
};

}  // namespace

ObjectPages::ObjectPages(const InspectedWorld& inspected, AnyId id, const Query& query) : schema_(inspected.schema) {
  const rep_world* world = inspected.world.handle();
  const TypeInfo type = schema_.find(rep_world_type_of(world, id.bits)).value_or(TypeInfo{});
  copy_ = std::make_shared<Value>(schema_, type.type);
  PageCopier(query, pages_).copy_struct(type.layout, rep_world_find(world, id.bits, type.type), copy_->data(), "");
  // If everything fits its page, the world's own JSON is used. Only the world knows what clients hold in place of a
  // value that it refused, such as NaN.
  if (std::ranges::none_of(pages_, &ElementPage::is_cut)) {
    copy_.reset();
    whole_ = inspected.world.json(id);
  }
}

std::string ObjectPages::fields_json() const {
  if (!copy_) return whole_;
  rep_round(schema_.handle(), copy_->type(), copy_->data());
  return to_json(schema_, copy_->type(), copy_->data());
}

json::object ObjectPages::describe_pages() const {
  json::object pages;
  for (const ElementPage& page : pages_) {
    pages[page.path] = json::object{{"length", page.length}, {"skip", page.skip}, {"limit", page.limit}};
  }
  return pages;
}

}  // namespace replicate::server::inspector
