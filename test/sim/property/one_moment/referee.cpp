#include "sim/property/one_moment/referee.h"

namespace one_moment {

using namespace std::chrono_literals;

void Referee::handle_messages() {
  for (const auto [id, pawn] : world_.all<net::Pawn>()) {
    consumed_[id.bits] = std::max(consumed_[id.bits], world_.input(id).serial);
  }
  auto notice = rep::detail::sized<rep_world_notice>();
  while (rep_world_poll(world_.handle(), &notice)) {
    if (notice.kind != REP_WORLD_NOTICE_MESSAGE) continue;
    // An Order has the layout of a Shot.
    const SentShot& shot = model_->shots.at(static_cast<const net::Shot*>(notice.message)->serial);
    check_input(shot);
    check_rewinds(notice, shot);
    rep_world_answer(world_.handle(), notice.connection, notice.ticket, true, 0);
  }
}

// Only on a steady link is a message sure to arrive before its input is consumed.
void Referee::check_input(const SentShot& shot) {
  ++model_->tally.shots;
  const std::uint32_t consumed = consumed_.at(shot.pawn);
  const bool gave_up = model_->ticks(model_->now - shot.at) >= std::max(model_->ticks(500ms), 6.0);
  if ((consumed < shot.input && !gave_up) || (consumed > shot.input && model_->setting.steady_link)) {
    model_->failures.add("a message that was sent with input {} is handled with input {}", shot.input, consumed);
  }
}

// The host keeps no past of an object that it has destroyed. And it goes by its own record of what the sender sees and
// predicts, which is ahead of the sender's screen. All this holds for what the object is attached to as well.
bool Referee::can_rewind(const SentShot& shot, rep_id id) const {
  const auto earliest = static_cast<rep::Tick>(std::max(shot.shown_time - model_->ticks(kMostLag), 1.0));
  for (std::size_t depth = 0; depth < kLongestChain && shot.shown.contains(id) && world_.alive({id}); ++depth) {
    const Biography& biography = model_->objects.at(id);
    if (biography.sights[shot.player].switched >= earliest || !biography.seen_since(shot.player, earliest)) break;
    const Body& shown = shot.shown.at(id);
    // A removal that waits for a late event can keep an object on the screen for longer than any lag.
    if (biography.at(earliest).stamp > shown.stamp && !biography.seen_since(shot.player, shown.stamp)) break;
    id = shown.parent.bits;
    if (!biography.kind.attached || id == 0) return true;
  }
  return false;
}

void Referee::check_rewinds(const rep_world_notice& notice, const SentShot& shot) {
  for (const auto& [id, shown] : shot.shown) {
    if (!can_rewind(shot, id)) continue;
    const auto* rewound =
        static_cast<const Body*>(rep_world_rewind(world_.handle(), notice.connection, notice.ticket, id, 0));
    ++model_->tally.rewinds;
    if (rewound == nullptr || !same(*rewound, shown)) {
      model_->failures.add("{} was shown as {} at {:.2f}, but a rewind gives {}", model_->name(id), describe(shown),
                           shot.shown_time, rewound != nullptr ? describe(*rewound) : "nothing");
    }
  }
}

}  // namespace one_moment
