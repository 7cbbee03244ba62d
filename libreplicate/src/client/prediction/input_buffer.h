#pragma once

#include <deque>
#include <vector>

#include "client/replicas/replica_table.h"
#include "codec/state/ack_packet.h"
#include "codec/value/clamp_warnings.h"

namespace replicate::impl {

// The inputs that a client gives, from the game's call until the host has them. Each step makes one frame.
class InputBuffer {
 public:
  InputBuffer(const Schema& schema, const ReplicaTable& latest) : schema_(&schema), latest_(&latest) {}

  void set(rep_id id, const Type& type, const void* input, ClampWarnings& clamp_warnings);
  // Null if none was set. During a replay, that frame's.
  const void* find(rep_id id, const Type& type) const;

  // True if that made a frame, which it does once the game has set an input for something that it still owns.
  bool end_step();
  void begin_replay(std::uint32_t frame);
  void end_replay() { replaying_ = false; }

  void acknowledge(const StateHeader& header);
  // The last frame that the host had consumed when it wrote this header.
  std::uint32_t consumed_at(const StateHeader& header) const;
  std::uint32_t consumed() const { return consumed_; }
  std::uint32_t newest() const { return newest_; }
  // The newest frames that the host is not known to have, up to `limit`.
  void fill(AckPacket& ack, std::uint32_t limit) const;

 private:
  struct ObjectInput {
    rep_id id = 0;
    const Type* type = nullptr;
    std::vector<Word> words;
    Buffer value;

    void decode(const Word* from) {
      for (const Variable& variable : type->layout.variables) dequantise(variable, from, value.data());
    }
  };

  bool takes_input(rep_id id, const Type& type) const;

  const Schema* schema_;
  const ReplicaTable* latest_;
  std::vector<ObjectInput> inputs_;
  std::vector<ObjectInput> replayed_;
  bool replaying_ = false;
  std::deque<InputFrame> frames_;  // Those that the host has not consumed, up to the newest.
  std::uint32_t newest_ = 0;
  std::uint32_t received_ = 0;  // By the host.
  std::uint32_t consumed_ = 0;
};

}  // namespace replicate::impl
