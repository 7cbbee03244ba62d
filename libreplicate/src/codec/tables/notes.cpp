#include "codec/tables/notes.h"

namespace replicate::impl {

Bytes write_input(TableWriter& writer, const Type& type, const Word* words) {
  Buffer value = type.layout.defaults;
  for (const Variable& variable : type.layout.variables) dequantise(variable, words, value.data());
  std::vector<const Variable*> clamped;
  return writer.write_message(type, value.data(), clamped);
}

Error read_input(TableValue& reader, const Type& type, Bytes buffer, Word* words) {
  if (Error error = reader.read(type, buffer)) return error;
  for (const Variable& variable : type.layout.variables) quantise(variable, reader.get(), words);
  return {};
}

flatbuffers::Offset<protocol::Notes> add_notes(flatbuffers::FlatBufferBuilder& builder, TableWriter& writer,
                                               const UpdateNotes& notes, const Type* input) {
  std::vector<flatbuffers::Offset<protocol::Input>> inputs;
  for (std::size_t i = 0; input != nullptr && i < notes.inputs.size(); ++i) {
    const auto body = add_nested(builder, write_input(writer, *input, notes.inputs[i].data()));
    inputs.push_back(protocol::CreateInput(builder, 0, input->key, body));
  }
  const auto optional = [](std::optional<std::uint32_t> number) {
    return number ? flatbuffers::Optional<std::uint32_t>(*number) : flatbuffers::nullopt;
  };
  return protocol::CreateNotesDirect(builder, optional(notes.group), notes.interval, notes.moving, notes.awaits_parent,
                                     notes.spawn_index, notes.age, optional(notes.events),
                                     notes.remainders.empty() ? nullptr : &notes.remainders,
                                     inputs.empty() ? nullptr : &inputs);
}

Error read_notes(const protocol::Notes& from, TableValue& reader, const Type* input, UpdateNotes& notes) {
  if (const auto group = from.group()) notes.group = *group;
  if (const auto events = from.events()) notes.events = *events;
  notes.interval = from.interval();
  notes.moving = from.moving();
  notes.awaits_parent = from.awaits_parent();
  notes.spawn_index = from.spawn_index();
  notes.age = from.age();
  for (std::uint32_t i = 0; i < size_of(from.remainders()); ++i) notes.remainders.push_back(from.remainders()->Get(i));
  for (std::uint32_t i = 0; i < size_of(from.inputs()); ++i) {
    if (input == nullptr || !input->shared || i == kMostSharedInputs)
      return malformed("an update has inputs that its object does not share");
    Word* words = notes.inputs.emplace_back(input->layout.words).data();
    if (Error error = read_input(reader, *input, bytes_of(from.inputs()->Get(i)->body()), words)) return error;
  }
  return {};
}

}  // namespace replicate::impl
