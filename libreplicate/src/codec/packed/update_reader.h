// Turns one packed update into a new state of its object. At the start of a client's frame, the packet reader in
// state_packet.cpp calls it for each update that has arrived.
#pragma once

#include "codec/packed/update_parser.h"

namespace replicate::impl {

class UpdateReader {
 public:
  // `pool` is null for a client that reads in place, whose updates have no values.
  UpdateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool* pool, bool names_base = false);

  // Forgets the common masks that the last packet set.
  void start_packet();
  // Fails `in` if the update is malformed, or makes no sense for what the slot holds.
  void read(BitReader& in, const SlotState& held, Update& update) { read(in, in.get_unary(), held, update); }

  // The same, for an update whose first tag the caller has read.
  void read(BitReader& in, std::uint64_t tag, const SlotState& held, Update& update);

 private:
  void list_changed_fields(Update& update) const;
  void read_state(BitReader& in, const SlotState& held, Update& update);

  UpdateParser parser_;
  ObjectStatePool* pool_;
  std::vector<std::uint64_t> common_masks_;     // By type. A mask that this packet has not set is 0.
  std::vector<std::uint32_t> types_with_mask_;  // The types whose masks this packet has set.
};

}  // namespace replicate::impl
