#include "codec/packed/values.h"

#include <boost/container/small_vector.hpp>

namespace replicate::impl {
namespace {

constexpr unsigned kIndexOrder = 12;

unsigned whole_bits(const Variable& variable) {
  if (variable.coding == Coding::Quaternion) return 2 + 3U * variable.bits;
  return variable.coding == Coding::Exact ? 32 * variable.words : variable.bits;
}

// Reads one element into the vector, or skips it if `field` is null. `index` is at most the vector's size, and at that
// size the vector grows by one.
void read_element(BitReader& in, const Layout& layout, Word* words, rep_vector** field, std::uint32_t index) {
  for (const Variable& member : layout.variables) read_whole(in, member, words);
  if (field == nullptr || !in.ok()) return;
  if (*field == nullptr || index == (*field)->size) rep_vector_resize(field, layout.size, index + 1);
  void* element = rep_vector_edit(field, index, 1);
  for (const Variable& member : layout.variables) dequantise(member, words, element);
}

}  // namespace

// An id is its generation as number(1) and then, unless that is 0, its index as number(12). No object has generation 0.
void write_id(BitWriter& out, rep_id id) {
  const auto generation = static_cast<std::uint32_t>(id >> 32U);
  out.put_number(generation, 1);
  if (generation != 0) out.put_number(static_cast<std::uint32_t>(id), kIndexOrder);
}

rep_id read_id(BitReader& in) {
  const rep_id generation = in.get_number(1);
  return generation != 0 ? generation << 32U | in.get_number(kIndexOrder) : 0;
}

// A string is its length, in just enough bits for max_length, and then its bytes. A reference is an id. Anything else
// is its wire value.
void write_whole(BitWriter& out, const Variable& variable, const Word* words) {
  const Word* at = words + variable.word;
  if (variable.coding == Coding::String) {
    out.put(*at, bit_width(variable.max_length));
    out.put_bytes({offset_by(at, sizeof(Word)), *at});
  } else if (variable.coding == Coding::Reference) {
    write_id(out, load<rep_id>(at));
  } else {
    out.put_wide(load_words(variable, at), whole_bits(variable));
  }
}

void read_whole(BitReader& in, const Variable& variable, Word* words) {
  Word* at = words + variable.word;
  if (variable.coding == Coding::String) {
    std::fill_n(at, variable.words, 0);
    *at = in.get32(bit_width(variable.max_length));
    for (Word i = 0; i < std::min(*at, variable.max_length) && in.ok(); ++i) {
      *offset_by(at, sizeof(Word) + i) = static_cast<std::uint8_t>(in.get(8));
    }
  } else if (variable.coding == Coding::Reference) {
    store(at, read_id(in));
  } else if (variable.words == 2) {
    store(at, in.get_wide(whole_bits(variable)));
  } else {
    *at = in.get32(whole_bits(variable));
  }
  if (!is_valid_wire(variable, words)) in.fail();
}

// A vector is its length, and a count of runs as number(0). Each run is its first index, its count less one as
// number(0), and its elements whole. The length takes just enough bits for max_length, and an index just enough for the
// length.
void write_vector(BitWriter& out, const VectorRecord& vector, Stamp since) {
  std::vector<Range> runs;
  vector.changed_since(since, runs);
  const Variable& variable = vector.variable();
  const Layout& layout = *variable.element;
  out.put(vector.size(), bit_width(variable.max_length));
  out.put_number(static_cast<std::uint32_t>(runs.size()), 0);
  for (const Range run : runs) {
    out.put(run.first, index_bits(vector.size()));
    out.put_number(run.count - 1, 0);
    for (std::uint32_t i = run.first; i < run.first + run.count; ++i) {
      for (const Variable& member : layout.variables) write_whole(out, member, vector.element(i));
    }
  }
}

void read_vector(BitReader& in, const Variable& variable, rep_vector** field) {
  const Layout& layout = *variable.element;
  const std::uint32_t length = in.get32(bit_width(variable.max_length));
  if (length > variable.max_length) in.fail();
  const auto size = [&] { return *field != nullptr ? (*field)->size : 0; };
  if (field != nullptr && length < size()) rep_vector_resize(field, layout.size, length);

  boost::container::small_vector<Word, 16> words(layout.words);
  std::uint32_t at = 0;
  for (std::uint32_t runs = in.get_number(0); runs > 0 && in.ok(); --runs) {
    const std::uint32_t first = in.get32(index_bits(length));
    const std::uint64_t end = std::uint64_t{first} + in.get_number(0) + 1;
    if (first < at || end > length || (field != nullptr && first > size())) in.fail();
    for (at = first; at < end && in.ok(); ++at) read_element(in, layout, words.data(), field, at);
  }
  if (field != nullptr && size() != length) in.fail();
}

}  // namespace replicate::impl
