#include "session.h"

#include <algorithm>

namespace arena {

using namespace std::chrono_literals;

Session::Session(const Options& options) {
  if (!options.join) local_.emplace(options.crates);
  for (unsigned seed = 0; seed <= options.bots; ++seed)
    guests_.emplace_back(local_ ? local_->host.local() : rep::udp(*options.join, options.encryption), options.link,
                         seed);
  rep::CorrectionConfig corrections = Player::kCorrections;
  corrections.log = options.log_corrections;
  player().client().set_corrections(corrections);
}

void Session::frame(rep::Time now, const std::function<Controls()>& read_controls) {
  if (local_) {
    local_->host.receive(now);
    for (const rep::Step step : local_->host.steps()) local_->game.step(step);
    local_->host.flush();
  }
  for (Guest& guest : guests_) {
    const bool is_person = read_controls && &guest.player == &player();
    guest.player.frame(now, [&] { return is_person ? read_controls() : guest.bot.decide(guest.player.client()); });
  }
}

void Session::leave() {
  for (Guest& guest : guests_) {
    guest.link.set({});
    guest.player.client().disconnect();
  }
  const auto has_left = [](Guest& guest) { return guest.player.client().closed(); };
  for (const rep::Time end = rep::cli::now() + 2s; !std::ranges::all_of(guests_, has_left) && rep::cli::now() < end;) {
    rep::cli::sleep_until(rep::cli::now() + 5ms);
    frame(rep::cli::now());
  }
}

}  // namespace arena
