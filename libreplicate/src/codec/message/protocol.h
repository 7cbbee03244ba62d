// flatc's code for protocol.fbs, with the helpers that envelope.cpp and the tables encoding share. It is slow to
// compile, so include it only in source files.
#pragma once

#include <protocol_generated.h>

#include "base/bytes.h"

namespace replicate::impl {

// Returns null unless the packet is a valid envelope with a body. `repeats` is how many extra visits the verifier may
// make to tables that are shared.
inline const protocol::Envelope* verified_envelope(Bytes packet, std::size_t repeats = 0) {
  if (packet.size() < 2 * sizeof(flatbuffers::uoffset_t)) return nullptr;
  // Many offsets may point to one table. So the number of tables is limited by the packet's size, which keeps a small
  // packet from costing much work.
  constexpr flatbuffers::uoffset_t kDeepestTable = 256;  // Each level of patches takes two.
  flatbuffers::Verifier verifier(packet.data(), packet.size(), kDeepestTable,
                                 static_cast<flatbuffers::uoffset_t>(packet.size() / 4 + repeats));
  if (!protocol::VerifyEnvelopeBuffer(verifier)) return nullptr;
  const protocol::Envelope* root = protocol::GetEnvelope(packet.data());
  return root->body() != nullptr ? root : nullptr;
}

inline Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* vector) {
  return vector != nullptr ? Bytes(vector->data(), vector->size()) : Bytes();
}

template <class Vector>
std::uint32_t size_of(const Vector* vector) {
  return vector != nullptr ? vector->size() : 0;
}

inline flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> add_bytes(flatbuffers::FlatBufferBuilder& builder,
                                                                        Bytes bytes) {
  return bytes.empty() ? 0 : builder.CreateVector(bytes.data(), bytes.size());
}

// The bytes are aligned, so that a reader can use the nested FlatBuffer where it lies.
inline flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> add_nested(flatbuffers::FlatBufferBuilder& builder,
                                                                         Bytes bytes) {
  if (!bytes.empty()) builder.ForceVectorAlignment(bytes.size(), 1, 8);
  return add_bytes(builder, bytes);
}

template <class Table>
Bytes finish_envelope(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> body) {
  builder.Finish(protocol::CreateEnvelope(builder, protocol::BodyTraits<Table>::enum_value, body.Union()));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

}  // namespace replicate::impl
