#include "codec/predictive/notes.h"

#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

constexpr unsigned kEventsOrder = 6;
constexpr unsigned kGroupOrder = 4;

void write_optional(BitWriter& out, std::optional<std::uint32_t> number, unsigned order) {
  out.put_bit(number.has_value());
  if (number) out.put_number(*number, order);
}

std::optional<std::uint32_t> read_optional(BitReader& in, unsigned order) {
  return in.get_bit() ? std::optional(in.get_number(order)) : std::nullopt;
}

void write_inputs(BitWriter& out, const Layout& layout, const std::vector<std::vector<Word>>& inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const bool same = i != 0 ? inputs[i] == inputs[i - 1] : inputs[i] == default_words(layout);
    out.put_bit(same);
    if (same) continue;
    for (const Variable& variable : layout.variables) write_whole(out, variable, inputs[i].data());
  }
}

void read_inputs(BitReader& in, const Layout& layout, std::vector<std::vector<Word>>& inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = i != 0 ? inputs[i - 1] : default_words(layout);
    if (in.get_bit()) continue;
    for (const Variable& variable : layout.variables) read_whole(in, variable, inputs[i].data());
  }
}

}  // namespace

void write_notes(BitWriter& out, const UpdateNotes& notes, bool removal, const Type* input) {
  out.put_unary(kNotes);
  out.put_bit(removal);
  if (removal) {
    out.put_number(notes.age, 0);
    return write_optional(out, notes.events, kEventsOrder);
  }
  const bool enters = notes.interval != 0 || notes.awaits_parent || notes.spawn_index != 0;
  out.put_bit(enters);
  if (enters) {
    out.put_number(notes.interval, 0);
    out.put_bit(notes.moving);
    out.put_bit(notes.awaits_parent);
    out.put_number(notes.spawn_index, 0);
  }
  write_optional(out, notes.group, kGroupOrder);
  out.put_number(static_cast<std::uint32_t>(notes.remainders.size()), 0);
  for (const std::int16_t remainder : notes.remainders) {
    out.put_bit(remainder != 0);
    if (remainder != 0) out.put(static_cast<std::uint16_t>(remainder), 16);
  }
  out.put_number(static_cast<std::uint32_t>(notes.inputs.size()), 0);
  if (input != nullptr) write_inputs(out, input->layout, notes.inputs);
}

bool read_notes(BitReader& in, const Type* input, UpdateNotes& notes) {
  if (in.get_bit()) {
    notes.age = in.get_number(0);
    notes.events = read_optional(in, kEventsOrder);
    return true;
  }
  if (in.get_bit()) {
    notes.interval = in.get_number(0);
    notes.moving = in.get_bit();
    notes.awaits_parent = in.get_bit();
    notes.spawn_index = in.get_number(0);
  }
  notes.group = read_optional(in, kGroupOrder);
  for (std::uint32_t left = in.get_number(0); left != 0 && in.ok(); --left) {
    notes.remainders.push_back(static_cast<std::int16_t>(in.get_bit() ? in.get(16) : 0));
  }
  const std::uint32_t inputs = in.get_number(0);
  notes.inputs.resize(inputs <= (input != nullptr && input->shared ? kMostSharedInputs : 0) ? inputs : in.fail());
  if (input != nullptr) read_inputs(in, input->layout, notes.inputs);
  return false;
}

}  // namespace replicate::impl
