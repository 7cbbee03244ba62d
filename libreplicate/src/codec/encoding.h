// The table of state encodings, and the interface behind which each of them stands.
//
// A client names an encoding when it joins. From then on the host writes that client's state packets with the
// encoding's StateWriter, the client reads them with its StateReader, and the acknowledgements and inputs that come
// back go through its AckCodec. No code outside an encoding's folder knows the layout of its packets.
//
// To add an encoding, implement those three classes in a new folder, define an Encoding there, and name it in
// both functions of encoding.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <replicate/c/client.h>

#include "codec/wire_level.h"

namespace replicate::impl {

class AckCodec;
class CommonMasks;
class ObjectStatePool;
class StateReader;
class StateWriter;
struct Schema;
struct TypeCodec;

// The arguments of each `make` function must outlive what it returns.
struct Encoding {
  rep_encoding number;       // What a client's configuration and its Join call this encoding.
  WireLevel least_level;     // The first level at which that number means this encoding.
  std::size_t least_budget;  // With fewer bytes than this for a send, some updates would never get through.
  // The updates carry no values, because the client reads them from the host's memory. Only a client in the host's own
  // process can do that.
  bool in_place;
  // The updates are predicted from samples that the client holds. The host must then know exactly which those are, and
  // keep a Recipient for the client.
  bool predicts = false;
  // The updates rely on the TravelBounds of smooth numbers, which the host keeps only while some client needs them.
  bool bounds_travel = false;

  std::unique_ptr<StateReader> (*make_reader)(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool);
  std::unique_ptr<AckCodec> (*make_ack_codec)(const Schema& schema);
};

// Returns the form that the encoding with this number takes at this level, or null if there is none.
const Encoding* find_encoding(std::uint32_t number, WireLevel level);

// This is not a member of Encoding, so that the linker can leave the writers out of a program that is only a client.
std::unique_ptr<StateWriter> make_writer(const Encoding& encoding, const std::vector<TypeCodec>& type_codecs,
                                         const CommonMasks& masks);

}  // namespace replicate::impl
