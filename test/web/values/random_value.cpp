// Fills a value of any table at random through the C API, so that JavaScript has something to read that it did not
// write. It also tells the tests how much memory is in use.
#include <emscripten.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <random>
#include <string_view>
#include <vector>

#include <replicate/c/dynamic_string.h>
#include <replicate/c/value.h>
#include <replicate/c/vector.h>

namespace {

constexpr unsigned kMostDepth = 3;
constexpr std::uint32_t kMostElements = 3;

rep_layout_info describe(const rep_layout* layout) {
  rep_layout_info info{};
  info.size = sizeof(info);
  rep_layout_describe(layout, &info);
  return info;
}

rep_variable_info describe(const rep_layout* layout, std::size_t index) {
  rep_variable_info info{};
  info.size = sizeof(info);
  rep_layout_variable(layout, index, &info);
  return info;
}

template <class T>
void store(std::uint8_t* at, const T& value) {
  std::memcpy(at, &value, sizeof(value));
}

class Filler {
 public:
  explicit Filler(std::uint32_t seed) : random_(seed) {}

  void fill(const rep_layout* layout, void* value, unsigned depth) {
    for (std::uint32_t i = 0; i < describe(layout).variable_count; ++i) {
      const rep_variable_info variable = describe(layout, i);
      fill(variable, static_cast<std::uint8_t*>(value) + variable.offset, depth);
    }
  }

 private:
  void fill(const rep_variable_info& variable, std::uint8_t* at, unsigned depth) {
    const auto count = std::min<std::uint32_t>(random_() % (kMostElements + 1), variable.max_length);
    if (variable.coding == REP_CODING_VECTOR) return fill_vector(variable, at, count);
    if (variable.coding == REP_CODING_COLLECTION)
      return fill_collection(variable, at, depth < kMostDepth ? count : 0, depth);
    if (variable.coding >= REP_CODING_STRING) return fill_string(variable, at);
    fill_number(variable, at);
  }

  void fill_number(const rep_variable_info& variable, std::uint8_t* at) {
    if (variable.scalar == REP_SCALAR_F64) return store(at, real());
    if (variable.scalar == REP_SCALAR_F32) {
      for (std::uint32_t i = 0; i < variable.bytes; i += sizeof(float)) store(at + i, static_cast<float>(real()));
      return;
    }
    const std::uint64_t number = integer(variable);
    std::memcpy(at, &number, variable.bytes);
  }

  double real() { return static_cast<std::int32_t>(random_()) / 12345.0; }

  std::uint64_t integer(const rep_variable_info& variable) {
    if (variable.coding == REP_CODING_REFERENCE) return random_() % 2 * random_();
    if (variable.enumeration != nullptr) return member(variable.enumeration);
    const auto lowest = static_cast<std::uint64_t>(variable.lowest);
    const auto highest = static_cast<std::uint64_t>(variable.highest);
    const std::array choices{lowest, highest, lowest + random_() % std::max<std::uint64_t>(highest - lowest, 1)};
    return choices[random_() % choices.size()];
  }

  std::uint64_t member(const rep_enum* enumeration) {
    rep_enum_info info{};
    info.size = sizeof(info);
    rep_enum_describe(enumeration, &info);
    std::array<std::int64_t, 2> values{};
    for (std::int64_t& value : values) rep_enum_member(enumeration, random_() % info.member_count, &value);
    return static_cast<std::uint64_t>(info.flags ? values[0] ^ values[1] : values[0]);
  }

  rep_text text(std::uint32_t max_length) {
    using namespace std::string_view_literals;
    constexpr std::array kTexts{""sv, "a"sv, "a\0b"sv, "__proto__"sv, "\uFEFF\u00E9\U0001F600"sv, "</b>\"\\\n"sv};
    const std::string_view chosen = kTexts[random_() % kTexts.size()];
    return {chosen.data(), chosen.size() <= max_length ? chosen.size() : 0};
  }

  void fill_string(const rep_variable_info& variable, std::uint8_t* at) {
    const rep_text chosen = text(variable.max_length);
    if (variable.borrowed) return store(at, chosen);
    if (variable.coding == REP_CODING_DYNAMIC_STRING)
      return rep_string_assign(reinterpret_cast<rep_string**>(at), chosen);
    store(at, static_cast<std::uint32_t>(chosen.size));
    std::memcpy(at + sizeof(std::uint32_t), chosen.data, chosen.size);
  }

  void fill_vector(const rep_variable_info& variable, std::uint8_t* at, std::uint32_t count) {
    if (count == 0) return;
    const std::size_t stride = describe(variable.element).bytes;
    std::uint8_t* elements = nullptr;
    if (variable.borrowed) {
      elements = borrowed_.emplace_back(count * stride).data();
      store(at, rep_list{elements, count});
    } else {
      auto** field = reinterpret_cast<rep_vector**>(at);
      rep_vector_resize(field, stride, count);
      elements = static_cast<std::uint8_t*>(rep_vector_edit(field, 0, count));
    }
    for (std::uint32_t i = 0; i < count; ++i) fill(variable.element, elements + i * stride, kMostDepth);
  }

  void fill_collection(const rep_variable_info& variable, std::uint8_t* at, std::uint32_t count, unsigned depth) {
    auto** field = reinterpret_cast<rep_collection**>(at);
    for (std::uint32_t i = 0; i < count; ++i) {
      void* entry = variable.key < 0 ? rep_collection_insert(field, variable.element, i) : add_key(variable, field);
      if (entry != nullptr) fill(variable.element, entry, depth + 1);
    }
  }

  // Returns null if the map has the key that was drawn.
  void* add_key(const rep_variable_info& map, rep_collection** field) {
    const rep_variable_info variable = describe(map.element, static_cast<std::size_t>(map.key));
    std::array<std::uint8_t, sizeof(double)> number{};
    rep_text key{reinterpret_cast<const char*>(number.data()), variable.bytes};
    if (variable.coding >= REP_CODING_STRING) {
      key = text(variable.max_length);
    } else {
      fill_number(variable, number.data());
    }
    if (rep_collection_find(*field, key.data, key.size) < rep_collection_size(*field)) return nullptr;
    return rep_collection_emplace(field, map.element, key.data, key.size);
  }

  std::mt19937_64 random_;
  std::deque<std::vector<std::uint8_t>> borrowed_;
};

}  // namespace

// Returns a struct that lasts until the next call. The seed 0 gives the defaults.
extern "C" EMSCRIPTEN_KEEPALIVE void* test_random_value(const rep_schema* schema, rep_type type, std::uint32_t seed) {
  static rep_value* value = nullptr;
  static Filler filler(0);
  rep_value_destroy(value);
  value = rep_value_create(schema, type);
  filler = Filler(seed);
  rep_type_info info{};
  info.size = sizeof(info);
  rep_schema_type(schema, type, &info);
  if (seed != 0) filler.fill(info.layout, rep_value_data(value), 0);
  return rep_value_data(value);
}

extern "C" EMSCRIPTEN_KEEPALIVE std::size_t test_bytes_in_use() { return mallinfo().uordblks; }
