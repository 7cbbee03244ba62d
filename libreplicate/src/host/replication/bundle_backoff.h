// Decides whether a group that fills several packets goes to one client as a bundle or as a transfer. The fate of each
// bundle is reported at the start of a send, and UpdateCollector asks before it adds the group.
//
// A bundle can go in every tick, but it is of no use unless all its packets arrive. A transfer takes a round trip or
// more, but repairs its losses. So a group goes in bundles until they have all failed for a while. It then goes in one
// transfer, and in four times as many each time that the bundles fail again.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace replicate::impl {

class BundleBackoff {
 public:
  bool allows_bundle() const { return transfers_due_ == 0; }
  void note_transfer() { transfers_due_ -= transfers_due_ != 0 ? 1 : 0; }

  void note_fate(bool delivered, Time sent_at, Time now) {
    if (sent_at < backed_off_at_) return;
    if (delivered) {
      failing_since_ = INT64_MAX;
      next_transfers_ = 1;
      return;
    }
    failing_since_ = std::min(failing_since_, sent_at);
    if (sent_at - failing_since_ < kPatience) return;
    failing_since_ = INT64_MAX;
    backed_off_at_ = now;
    transfers_due_ = next_transfers_;
    next_transfers_ = std::min(4 * next_transfers_, kMostTransfers);
  }

 private:
  // That is about as long as a transfer takes.
  static constexpr Time kPatience = 250 * kMillisecond;
  static constexpr std::uint32_t kMostTransfers = 16;

  Time failing_since_ = INT64_MAX;  // When the first bundle was sent, of those that have failed since one arrived.
  Time backed_off_at_ = INT64_MIN;  // The bundles that were sent before this have been judged.
  std::uint32_t transfers_due_ = 0;
  std::uint32_t next_transfers_ = 1;
};

}  // namespace replicate::impl
