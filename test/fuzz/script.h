// Reads a fuzzer's input as a script: a sequence of ops that happen to one end of a connection. The targets that keep
// state between packets take their input in this form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fuzz/target.h"

namespace fuzz {

struct Op {
  enum class Kind : std::uint8_t {
    Packet,  // `argument` is the traffic class.
    Frame,   // `argument` says how much time passes first.
    Open,
    Close,  // `argument` is the code.
    Act,    // The game does something of its own, chosen by `argument`.
  };
  static constexpr unsigned kKinds = 5;

  Kind kind = Kind::Frame;
  std::uint8_t peer = 0;
  std::uint8_t argument = 0;
  Buffer bytes = {};
};

// The start of a recorded session, and then ops of its own. So a short input reaches deep into a connection.
//
//   script  recording:8 lead:8, then ops
//   op      kind:8 peer:8 argument:8 length:16, then that many bytes
struct Script {
  static constexpr std::size_t kMostOps = 48;

  std::uint8_t recording = 0;
  std::uint8_t lead = 0;  // How many of the recording's ops come first.
  std::vector<Op> ops = {};

  // Any bytes are a script.
  static Script read(Bytes input);
  Buffer write() const;
};

using Recording = std::vector<Op>;

// The first `lead` ops of the script's recording, and then the script's own. The pointers borrow from both arguments.
std::vector<const Op*> unroll(const Script& script, const std::vector<Recording>& recordings);
// Makes a script for each packet of each recording. Its own ops start with that packet.
std::vector<Buffer> seeds_from(const std::vector<Recording>& recordings);

// Changes `size` bytes in place, to at most `capacity`, and returns the new size.
using MutateBytes = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t capacity);
// Changes one packet or the order of the ops, and leaves the rest intact.
void mutate(Script& script, unsigned seed, MutateBytes mutate_bytes);

}  // namespace fuzz
