#include "codec/packed/whole_values.h"

#include "codec/packed/values.h"
#include "codec/value/collection.h"
#include "codec/value/fields.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

constexpr unsigned kIdIndexOrder = 12;
constexpr unsigned kLengthOrder = 2;

bool has_open_length(const Variable& variable) { return variable.coding > Coding::Vector && variable.bits > 8; }

// In a FlatBuffer, each string or table in a vector takes at least an offset and 4 bytes more.
std::size_t bulk_of_elements(const Variable& variable, std::size_t count) {
  constexpr std::uint32_t kOffsetAndLength = 8;
  const bool plain = variable.coding == Coding::Vector && !variable.element->variables.front().is_string();
  return capped_size(static_cast<std::uint32_t>(count), plain                     ? variable.element->size
                                                        : variable.max_length > 1 ? kOffsetAndLength
                                                                                  : 0);
}

std::size_t least_element_bits(const Variable& variable, bool in_message) {
  const Layout& element = *variable.element;
  return 1 + (in_message && !variable.borrowed ? (element.words + 2 * element.owning.size()) / 16 : 0);
}

}  // namespace

std::size_t most_table_overhead(std::span<const Field> fields) {
  std::size_t bytes = 64 * (fields.size() + 1) + (fields.empty() ? 0 : 2 * (fields.back().id + std::size_t{1}));
  for (const Field& field : fields) {
    if (field.is_inline() || field.shape.boxed) bytes += most_table_overhead(field.members);
  }
  return bytes;
}

void write_length(BitWriter& out, const Variable& variable, std::size_t length) {
  if (has_open_length(variable)) return out.put_number(static_cast<std::uint32_t>(length), kLengthOrder);
  out.put(length, variable.bits);
}

std::size_t read_length(BitReader& in, const Variable& variable) {
  const std::size_t length = has_open_length(variable) ? in.get_number(kLengthOrder) : in.get32(variable.bits);
  return length <= variable.max_length ? length : in.fail();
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

void ValuePacker::pack(const Layout& layout, const void* value) {
  for (const Variable& variable : sent_variables(layout, access_)) {
    if (is_present(layout, variable, value)) pack_variable(layout, variable, value);
  }
}

void ValuePacker::pack_variable(const Layout& layout, const Variable& variable, const void* value) {
  if (variable.is_string()) {
    const std::string_view text = sent_text(variable, value);
    if (text.size() != load_string(variable, value).size()) note_clamped(variable);
    write_length(*out_, variable, text.size());
    out_->put_bytes({offset_by(text.data(), 0), text.size()});
    sizes_.bulk += text.size();
    sizes_.memory += memory_of_text(variable, text.size());
  } else if (variable.indirect()) {
    pack_elements(variable, address_of(variable, value));
  } else if (variable.coding == Coding::Reference) {
    write_reference(*out_, load<rep_id>(address_of(variable, value)));
  } else {
    if (words_.size() < layout.words) words_.resize(layout.words);
    if (quantise_or_default(layout, variable, value, words_.data()) != Fit::Good) note_clamped(variable);
    write_whole(*out_, variable, words_.data());
  }
}

void ValuePacker::pack_elements(const Variable& variable, const void* at) {
  const Operations& operations = operations_of(variable);
  const std::size_t count = operations.sent_count(variable, at, depth_);
  if (count != operations.count(at)) note_clamped(variable);
  write_length(*out_, variable, count);
  if (count == 0) return;
  sizes_.bulk += bulk_of_elements(variable, count);
  sizes_.memory += memory_of_elements(variable, count);
  if (variable.coding == Coding::Collection && clamped_ != nullptr) {
    entry_overhead_ += count * (variable.element->size + most_table_overhead(variable.entry->fields));
  }
  const std::size_t least_bits = least_element_bits(variable, clamped_ != nullptr);
  ++depth_;
  operations.for_each_sent(variable, at, count, [&](const void* element) {
    const std::size_t end = out_->size() + least_bits;
    pack(*variable.element, element);
    while (out_->size() < end) out_->put_bit(false);
  });
  --depth_;
}

void ValuePacker::note_clamped(const Variable& variable) {
  if (clamped_ != nullptr && std::ranges::find(*clamped_, &variable) == clamped_->end()) clamped_->push_back(&variable);
}

void ValueUnpacker::unpack(const Layout& layout, void* value) {
  for (const Variable& variable : sent_variables(layout, access_)) {
    if (!in_->ok()) return;
    if (is_present(layout, variable, value)) unpack_variable(layout, variable, value);
  }
}

void ValueUnpacker::unpack_variable(const Layout& layout, const Variable& variable, void* value) {
  if (variable.is_string()) {
    unpack_string(variable, value);
  } else if (variable.indirect()) {
    unpack_elements(variable, address_of(variable, value));
  } else if (variable.coding == Coding::Reference) {
    store(address_of(variable, value), read_reference(*in_));
  } else {
    if (words_.size() < layout.words) words_.resize(layout.words);
    read_whole(*in_, variable, words_.data());
    dequantise(variable, words_.data(), value);
    if (variable.coding == Coding::Quaternion && !admit_value(variable, value)) in_->fail();
  }
  if (!in_->ok() && wrong_ == nullptr) wrong_ = &variable;
}

// Checks a length before any memory is given to it. Each of its items takes at least `least_bits` of the packet.
bool ValueUnpacker::admit(const Variable& variable, std::size_t count, std::size_t least_bits, ValueSizes more) {
  if (count > in_->remaining() / least_bits || (variable.coding == Coding::Collection && depth_ >= kMostDepth)) {
    if (count != 0) in_->fail();
  }
  if (in_->ok()) sizes_ = {sizes_.bulk + more.bulk, sizes_.memory + more.memory};
  if (sizes_.bulk > most_.bulk || sizes_.memory > most_.memory) in_->fail();
  return in_->ok();
}

// Borrowed text is followed by a zero, as it is in a FlatBuffer.
void ValueUnpacker::unpack_string(const Variable& variable, void* value) {
  const std::size_t size = read_length(*in_, variable);
  if (!admit(variable, size, 8, {size, memory_of_text(variable, size)})) return;
  if (!variable.borrowed) text_.resize(size);
  char* text = variable.borrowed ? reinterpret_cast<char*>(arena_->allocate(size + 1)) : text_.data();
  for (std::size_t i = 0; i < size; ++i) text[i] = static_cast<char>(in_->get(8));
  if (!is_utf8({text, size})) in_->fail();
  store_string(variable, value, {text, size});
}

void ValueUnpacker::unpack_elements(const Variable& variable, void* at) {
  const std::size_t count = read_length(*in_, variable);
  const std::size_t least_bits = least_element_bits(variable, arena_ != nullptr);
  if (!admit(variable, count, least_bits, {bulk_of_elements(variable, count), memory_of_elements(variable, count)})) {
    return;
  }
  const Operations& operations = operations_of(variable);
  operations.release(at);
  ++depth_;
  const bool filled = operations.fill(variable, at, count, arena_, [&](void* element) {
    const std::size_t before = in_->remaining();
    unpack(*variable.element, element);
    while (in_->ok() && before - in_->remaining() < least_bits) {
      if (in_->get_bit()) in_->fail();
    }
    return in_->ok() && (!variable.keyed || has_valid_key(*variable.entry, element));
  });
  --depth_;
  if (!filled) in_->fail();
}

}  // namespace replicate::impl
