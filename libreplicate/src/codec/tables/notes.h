// The Notes table of the tables encoding, and the input tables that it shares with a Reply. The host writes notes when
// it flushes a tick, and a client reads them at the start of a frame.
#pragma once

#include "codec/message/protocol.h"
#include "codec/message/table.h"
#include "codec/state/update_notes.h"

namespace replicate::impl {

// Returns the FlatBuffer of an input with this wire value. The bytes last until the writer's next call.
Bytes write_input(TableWriter& writer, const Type& type, const Word* words);
// Verifies an input's FlatBuffer, and sets `words` to its wire value.
Error read_input(TableValue& reader, const Type& type, Bytes buffer, Word* words);

// In these two, `input` is the type that controls the object, or null if there is none.
flatbuffers::Offset<protocol::Notes> add_notes(flatbuffers::FlatBufferBuilder& builder, TableWriter& writer,
                                               const UpdateNotes& notes, const Type* input);
Error read_notes(const protocol::Notes& from, TableValue& reader, const Type* input, UpdateNotes& notes);

}  // namespace replicate::impl
