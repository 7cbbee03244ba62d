// The client's inputs, from the game's `set_input` until the host has consumed them.
//
// Each new step ends by recording the inputs of all the client's objects as one numbered *input frame*. The frames are
// kept for two purposes. Every AckPacket repeats those that the host is not known to have received, so that a lost
// packet loses no input. After a misprediction, those since the tick that the client rolls back to are replayed.
//
// ReplicationSession calls `end_step` after each new step, and `fill` when it flushes. StateReceiver calls
// `acknowledge` for each state packet.
#pragma once

#include <deque>
#include <vector>

#include "client/replicas/replica_table.h"
#include "codec/state/ack_packet.h"
#include "codec/value/input_rules.h"
#include "codec/value/misuse_warnings.h"

namespace replicate::impl {

class InputBuffer {
 public:
  InputBuffer(const Schema& schema, const ReplicaTable& latest) : schema_(&schema), latest_(&latest) {}

  // Sets an object's input for the steps to come. It does nothing during a replay, or unless the client owns the object
  // and the object takes this type of input.
  void set(rep_id id, const Type& type, const void* input, MisuseWarnings& warnings);
  // Returns the object's input, rounded as the host will see it, or null if none was set. During a replay it returns
  // the input of the replayed frame.
  const void* find(rep_id id, const Type& type) const;

  // Records a new input frame and returns true, if the game has set an input for any object that it still owns. With
  // `even_if_empty` it always does, because the frames' numbers also tie a prediction to the host's ticks.
  bool end_step(bool even_if_empty);
  bool has_inputs() const { return !inputs_.empty(); }
  void begin_replay(std::uint32_t frame);
  void end_replay() { replaying_ = false; }

  // Learns from a state packet which frames the host has received and consumed.
  void acknowledge(const StateHeader& header);
  // The last frame that the host had consumed when it wrote this header.
  std::uint32_t consumed_at(const StateHeader& header) const;
  std::uint32_t consumed() const { return consumed_; }
  std::uint32_t newest() const { return newest_; }
  // Writes the frames that the host is not known to have. If there are more than `limit`, it writes the newest.
  void fill(AckPacket& ack, std::uint32_t limit) const;

 private:
  // The present input of one object.
  struct ObjectInput {
    rep_id id = 0;
    const Type* type = nullptr;
    std::vector<Word> words;  // The wire value.
    Buffer value;             // The game's struct, decoded from the wire value.

    void decode(const Word* from) { decode_input(type->layout, from, value.data()); }
  };

  bool takes_input(rep_id id, const Type& type) const;

  const Schema* schema_;
  const ReplicaTable* latest_;
  std::vector<ObjectInput> inputs_;
  std::vector<ObjectInput> replayed_;  // The inputs of the frame that is being replayed.
  bool replaying_ = false;
  std::deque<InputFrame> frames_;  // The recent frames. The last is `newest_`.
  std::uint32_t newest_ = 0;       // The number of the last frame made.
  std::uint32_t received_ = 0;     // The number of the last frame that the host is known to have.
  std::uint32_t consumed_ = 0;     // The number of the last frame that the host has used in a step.
};

}  // namespace replicate::impl
