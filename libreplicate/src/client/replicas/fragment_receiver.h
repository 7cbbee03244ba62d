// Joins the fragments of large updates into the inner packets from which they were cut. StateReceiver has it check the
// fragments of each state packet before anything is applied, and then adds them one by one.
//
// Each lane carries one inner packet at a time. The host is not trusted, so the number of lanes is limited, and so are
// the bytes of the inner packets that are unfinished.
#pragma once

#include <span>
#include <vector>

#include <replicate/c/base.h>

#include "base/error.h"
#include "codec/state/state_packet.h"
#include "codec/wire_level.h"

namespace replicate::impl {

class FragmentReceiver {
 public:
  FragmentReceiver(WireLevel level, std::size_t max_size) : has_window_(level >= 2), max_size_(max_size) {}

  Error check(std::span<const StateFragment> fragments);
  // The fragment must have been checked. `made_at` is the tick in which its inner packet was made. If the fragment
  // completes that packet, the packet is moved to `whole`.
  Error add(const StateFragment& fragment, rep_tick made_at, Buffer& whole);

 private:
  struct Lane {
    rep_tick made_at = 0;  // It is kept when the packet is complete, so that repeated fragments are ignored.
    Buffer bytes;
    std::vector<std::uint64_t> arrived;  // A bit for each byte.
    std::size_t missing = 0;             // The number of bytes still to come.
  };

  bool has_window_;
  std::size_t max_size_;
  std::vector<Lane> lanes_;
  std::size_t held_ = 0;                                       // The sizes of the unfinished packets.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> keys_;  // Scratch space for `check`.
};

}  // namespace replicate::impl
