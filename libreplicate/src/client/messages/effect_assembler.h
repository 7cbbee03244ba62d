// Joins the pieces of large effects, as the client receives. The pieces travel unreliably, so they may be lost,
// repeated or reordered. An effect is given out once, when all of it is there. One that lacks a piece is forgotten when
// later effects need its place, so a host can make the client hold only a fixed amount.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "codec/message/pieces.h"
#include "link/reliability/replay_window.h"

namespace replicate::impl {

class EffectAssembler {
 public:
  // If this piece completes its effect, `whole` becomes the packet that was cut. Otherwise it is left alone.
  Error add(const envelope::Piece& piece, Buffer& whole) {
    if (piece.total > most_bytes_for(kMaxEffectSize)) return {REP_OVER_LIMIT, "the host sent too large an effect"};
    if (piece.bytes.empty() || piece.offset > piece.total || piece.bytes.size() > piece.total - piece.offset) {
      return malformed("a piece lies outside its effect");
    }
    if (!finished_.is_new(piece.effect)) return {};
    const auto [found, fresh] = unfinished_.try_emplace(piece.effect);
    Unfinished& effect = found->second;
    if (fresh) effect = {Buffer(piece.total), std::vector<bool>(piece.total), piece.total};
    if (piece.total != effect.bytes.size()) return malformed("a piece does not belong to its effect");

    std::ranges::copy(piece.bytes, effect.bytes.begin() + piece.offset);
    for (std::size_t i = piece.offset; i < piece.offset + piece.bytes.size(); ++i) {
      effect.missing -= effect.arrived[i] ? 0 : 1;
      effect.arrived[i] = true;
    }
    if (effect.missing == 0) {
      whole = std::move(effect.bytes);
      finished_.admit(piece.effect);
      unfinished_.erase(found);
    } else if (unfinished_.size() > kMostUnfinished) {
      unfinished_.erase(unfinished_.begin());
    }
    return {};
  }

 private:
  static constexpr std::size_t kMostUnfinished = 16;

  struct Unfinished {
    Buffer bytes;
    std::vector<bool> arrived;
    std::size_t missing = 0;
  };

  std::map<std::uint64_t, Unfinished> unfinished_;  // By the effect's number.
  ReplayWindow finished_;
};

}  // namespace replicate::impl
