#include "codec/message/packed_body.h"

#include <fmt/core.h>
#include <boost/container/small_vector.hpp>

#include "base/trim.h"
#include "base/utf8.h"
#include "codec/message/table.h"
#include "codec/packed/values.h"
#include "codec/value/fields.h"

namespace replicate::impl {
namespace {

constexpr unsigned kIdIndexOrder = 12;
// What a string in a vector adds to the bulk, besides its text. It takes more than this in a FlatBuffer.
constexpr std::size_t kBulkOfString = 8;

using Words = boost::container::small_vector<Word, 64>;

std::size_t bulk_of_elements(const Layout& element, std::size_t count) {
  const bool strings = !element.variables.empty() && element.variables.front().coding == Coding::String;
  return count * (strings ? kBulkOfString : element.size);
}

class BodyPacker {
 public:
  BodyPacker(BitWriter& out, std::vector<const Variable*>& clamped) : out_(&out), clamped_(&clamped) {}

  void pack(const Layout& layout, const void* value) {
    if (words_.size() < layout.words) words_.resize(layout.words);
    for (const Variable& variable : layout.variables) {
      if (variable.coding == Coding::Vector) {
        pack_vector(variable, load_elements(layout, variable, value));
      } else if (variable.coding == Coding::String) {
        pack_string(variable, load_string(layout, variable, value));
      } else if (variable.coding == Coding::Reference) {
        write_reference(*out_, load<rep_id>(offset_by(value, variable.offset)));
      } else {
        const Fit fit = quantise(variable, value, words_.data());
        if (fit == Fit::Refused) quantise(variable, layout.defaults.data(), words_.data());
        if (fit != Fit::Good) note_clamped(variable);
        write_whole(*out_, variable, words_.data());
      }
    }
  }

  std::size_t bulk() const { return bulk_; }

 private:
  void note_clamped(const Variable& variable) {
    if (std::ranges::find(*clamped_, &variable) == clamped_->end()) clamped_->push_back(&variable);
  }

  void pack_string(const Variable& variable, std::string_view text) {
    const std::size_t size = valid_utf8_prefix(text, variable.max_length);
    if (size != text.size()) note_clamped(variable);
    out_->put(size, variable.bits);
    out_->put_bytes({offset_by(text.data(), 0), size});
    bulk_ += size;
  }

  void pack_vector(const Variable& variable, rep_list elements) {
    const Layout& element = *variable.element;
    const std::size_t count = std::min<std::size_t>(elements.size, variable.max_length);
    if (count != elements.size) note_clamped(variable);
    out_->put(count, variable.bits);
    bulk_ += bulk_of_elements(element, count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t before = out_->size();
      pack(element, offset_by(elements.data, i * element.size));
      if (out_->size() == before) out_->put_bit(false);
    }
  }

  BitWriter* out_;
  std::vector<const Variable*>* clamped_;
  Words words_;
  std::size_t bulk_ = 0;
};

// The struct, its elements and its text all go into one buffer, which moves as it grows. So places in it are kept as
// offsets, and the pointers are set at the end.
class BodyUnpacker {
 public:
  BodyUnpacker(BitReader& in, Buffer& storage, std::size_t most_bulk)
      : in_(&in), storage_(&storage), most_bulk_(most_bulk) {}

  // Reads a struct or an element into the storage at `at`. Returns the first variable that is not valid, or null.
  const Variable* unpack(const Layout& layout, std::size_t at) {
    if (words_.size() < layout.words) words_.resize(layout.words);
    for (const Variable& variable : layout.variables) {
      if (variable.coding == Coding::Vector) {
        if (const Variable* wrong = unpack_vector(variable, at)) return wrong;
      } else if (variable.coding == Coding::String) {
        unpack_string(variable, at);
      } else if (variable.coding == Coding::Reference) {
        store(storage_->data() + at + variable.offset, read_reference(*in_));
      } else {
        read_whole(*in_, variable, words_.data());
        dequantise(variable, words_.data(), storage_->data() + at);
        if (variable.coding == Coding::Quaternion && !admit_value(variable, storage_->data() + at)) in_->fail();
      }
      if (!in_->ok()) return &variable;
    }
    return nullptr;
  }

  void set_pointers() {
    for (const Pointer& pointer : pointers_) {
      // A rep_text is laid out like a rep_list.
      store(storage_->data() + pointer.at, rep_list{storage_->data() + pointer.target, pointer.count});
    }
  }

  std::size_t bulk() const { return bulk_; }

 private:
  struct Pointer {
    std::size_t at;
    std::size_t target;
    std::size_t count;
  };

  // Checks a length before any memory is given to it. Each of its items takes at least `least_bits` of the packet.
  bool admit(const Variable& variable, std::size_t count, std::size_t least_bits, std::size_t bulk) {
    if (count > variable.max_length || count > in_->remaining() / least_bits) in_->fail();
    if (in_->ok()) bulk_ += bulk;
    if (bulk_ > most_bulk_) in_->fail();
    return in_->ok();
  }

  std::size_t allocate(std::size_t pointer_at, std::size_t count, std::size_t bytes, std::size_t alignment) {
    const std::size_t target = round_up(storage_->size(), alignment);
    storage_->resize(target + bytes);
    pointers_.push_back({pointer_at, target, count});
    return target;
  }

  // The text is followed by a zero, as it is in a FlatBuffer.
  void unpack_string(const Variable& variable, std::size_t at) {
    const std::size_t size = in_->get32(variable.bits);
    if (!admit(variable, size, 8, size)) return;
    const std::size_t target = allocate(at + variable.offset, size, size + 1, 1);
    char* text = reinterpret_cast<char*>(storage_->data() + target);
    for (std::size_t i = 0; i < size; ++i) text[i] = static_cast<char>(in_->get(8));
    if (!is_utf8({text, size})) in_->fail();
  }

  const Variable* unpack_vector(const Variable& variable, std::size_t at) {
    const Layout& element = *variable.element;
    const std::size_t count = in_->get32(variable.bits);
    if (!admit(variable, count, 1, bulk_of_elements(element, count))) return &variable;
    const std::size_t first = allocate(at + variable.offset, count, count * element.size, element.alignment);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t before = in_->remaining();
      if (const Variable* wrong = unpack(element, first + i * element.size)) return wrong;
      if (in_->remaining() == before && in_->get_bit()) in_->fail();
    }
    return nullptr;
  }

  BitReader* in_;
  Buffer* storage_;
  std::size_t most_bulk_;
  std::size_t bulk_ = 0;
  Words words_;
  boost::container::small_vector<Pointer, 8> pointers_;
};

}  // namespace

std::size_t pack_body(BitWriter& out, const Type& type, const void* value, std::vector<const Variable*>& clamped) {
  BodyPacker packer(out, clamped);
  packer.pack(type.layout, value);
  return packer.bulk();
}

Error TableValue::unpack(const Type& type, BitReader& in, std::size_t most_bulk) {
  vectors_.clear();
  storage_ = type.layout.defaults;
  trim_scratch(storage_);
  BodyUnpacker unpacker(in, storage_, most_bulk);
  const Variable* wrong = unpacker.unpack(type.layout, 0);
  if (const std::size_t bulk = unpacker.bulk(); bulk > most_bulk) {
    return {REP_OVER_LIMIT, fmt::format("a message of {} bytes or more passes the limit of {}", bulk, most_bulk)};
  }
  if (wrong != nullptr) return malformed(wrong->path + " is cut short, or has a value that the schema does not allow");
  unpacker.set_pointers();
  return {};
}

void write_reference(BitWriter& out, rep_id id) {
  const auto generation = static_cast<std::uint32_t>(id >> 32U);
  const auto index = static_cast<std::uint32_t>(id);
  const bool usual = generation != 0 && number_bits(generation, 1) + number_bits(index, kIdIndexOrder) <= 64;
  out.put_number(usual ? generation : 0, 1);
  if (usual) return out.put_number(index, kIdIndexOrder);
  out.put_bit(id != 0);
  if (id != 0) out.put_wide(id, 64);
}

rep_id read_reference(BitReader& in) {
  const rep_id generation = in.get_number(1);
  if (generation != 0) return generation << 32U | in.get_number(kIdIndexOrder);
  return in.get_bit() ? in.get_wide(64) : 0;
}

}  // namespace replicate::impl
