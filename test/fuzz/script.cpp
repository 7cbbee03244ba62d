#include "fuzz/script.h"

#include <algorithm>
#include <random>

#include <replicate/packet.h>

namespace fuzz {
namespace {

constexpr std::size_t kOpHeader = 5;
constexpr std::size_t kOpsInSeed = 5;

void mutate_packet(Buffer& bytes, bool may_grow, MutateBytes mutate_bytes) {
  const std::size_t size = bytes.size();
  // The packet may grow beyond the largest that any link takes.
  if (may_grow || size == 0) bytes.resize(std::max(size, replicate::kMaxPacketSize + 64));
  bytes.resize(mutate_bytes(bytes.data(), size, bytes.size()));
}

}  // namespace

Script Script::read(Bytes input) {
  if (input.size() < 2) return {};
  Script script{input[0], input[1]};
  for (input = input.subspan(2); input.size() >= kOpHeader && script.ops.size() < kMostOps;) {
    const std::size_t length = std::min<std::size_t>(input[3] | input[4] << 8U, input.size() - kOpHeader);
    const Bytes bytes = input.subspan(kOpHeader, length);
    script.ops.push_back(
        {static_cast<Op::Kind>(input[0] % Op::kKinds), input[1], input[2], {bytes.begin(), bytes.end()}});
    input = input.subspan(kOpHeader + length);
  }
  return script;
}

Buffer Script::write() const {
  Buffer input{recording, lead};
  for (const Op& op : ops) {
    const std::size_t length = op.bytes.size();
    for (const std::size_t byte :
         {static_cast<std::size_t>(op.kind), std::size_t{op.peer}, std::size_t{op.argument}, length, length >> 8U}) {
      input.push_back(static_cast<std::uint8_t>(byte));
    }
    input.insert(input.end(), op.bytes.begin(), op.bytes.end());
  }
  return input;
}

std::vector<const Op*> unroll(const Script& script, const std::vector<Recording>& recordings) {
  const Recording& recording = recordings[script.recording % recordings.size()];
  std::vector<const Op*> ops;
  for (const Op& op : std::span(recording).first(script.lead % (recording.size() + 1))) ops.push_back(&op);
  for (const Op& op : script.ops) ops.push_back(&op);
  return ops;
}

std::vector<Buffer> seeds_from(const std::vector<Recording>& recordings) {
  std::vector<Buffer> seeds;
  for (std::size_t index = 0; index < recordings.size(); ++index) {
    const Recording& ops = recordings[index];
    require(ops.size() <= UINT8_MAX, "a recording is longer than a script's lead can say");
    for (std::size_t lead = 0; lead < ops.size(); ++lead) {
      if (ops[lead].kind != Op::Kind::Packet) continue;
      const auto own = std::span(ops).subspan(lead, std::min(kOpsInSeed, ops.size() - lead));
      const Script script{static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(lead), {own.begin(), own.end()}};
      seeds.push_back(script.write());
    }
  }
  return seeds;
}

void mutate(Script& script, unsigned seed, MutateBytes mutate_bytes) {
  std::minstd_rand random(seed);
  const auto below = [&](std::size_t count) { return (random() >> 8U) % count; };
  const auto any_byte = [&] { return static_cast<std::uint8_t>(below(below(2) == 0 ? 4 : 256)); };
  std::vector<Op>& ops = script.ops;
  if (ops.empty()) ops.emplace_back();
  const auto any_op = [&] { return ops.begin() + static_cast<std::ptrdiff_t>(below(ops.size())); };

  auto op = any_op();
  switch (below(24)) {
    case 0:
      ops.erase(op);
      return;
    case 1:
    case 2: {
      Op copy = *op;
      ops.insert(any_op(), std::move(copy));
      return;
    }
    case 3:
      return std::iter_swap(op, any_op());
    case 4:
    case 5:
      ops.insert(below(2) == 0 ? op : ops.end(), {static_cast<Op::Kind>(below(Op::kKinds)), any_byte(), any_byte()});
      return;
    case 6:
      (below(2) == 0 ? op->peer : op->argument) = any_byte();
      return;
    case 7:
      (below(4) == 0 ? script.recording : script.lead) += static_cast<std::uint8_t>(below(9) - 4);
      return;
    default:
      for (int tries = 0; tries < 8 && op->kind != Op::Kind::Packet; ++tries) op = any_op();
      op->kind = Op::Kind::Packet;
      // Most changes of length only make a FlatBuffer unreadable, so only one mutation in four may grow the packet.
      mutate_packet(op->bytes, below(4) == 0, mutate_bytes);
  }
}

}  // namespace fuzz
