// A player who uses everything that it finds, and says what it is told. The code is the same for both versions of the
// schema, whose types it is given.
#pragma once

#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include <replicate/client.h>
#include <replicate/map.h>

namespace survival {

namespace rep = replicate;

template <class Survivor, class Use>
class Player {
 public:
  Player(const rep::Schema& schema, std::string label) : client(schema), label_(std::move(label)) {}

  void on(rep::Appeared<Survivor> survivor) {
    if (client.owns(survivor.id)) look_through({}, survivor->items, "pack");
  }

  void on(rep::Traveled arrival) const {
    say() << "is in " << (arrival.space.id == 0 ? "the camp" : "dungeon " + std::to_string(arrival.space.id)) << '\n';
  }

  void on(rep::Changed<Survivor> survivor) {
    if (!client.owns(survivor.id)) return;
    if (survivor.added(&Survivor::light)) say() << "the torch is lit\n";
    if (survivor.removed(&Survivor::light)) say() << "the torch is out\n";
    for (const auto& effect : survivor.changes(&Survivor::effects)) {
      if (!effect.changed()) say() << (effect.added() ? "is " : "is no longer ") << name(effect.key) << '\n';
    }
    look_through(survivor.before.items, survivor->items, "pack");
  }

  static void on(const rep::Disconnected& notice) { std::cout << notice.error.message() << '\n'; }

  std::ostream& say() const { return std::cout << label_ << ": "; }

  rep::Client client;

 private:
  using Items = decltype(Survivor::items);

  // `changes` works at any depth, so the same function serves the bags in the pack.
  void look_through(const Items& before, const Items& after, std::string_view place) {
    const Items none;
    for (const auto& item : changes(before, after)) {
      if (item.removed()) {
        say() << name(item.before->thing) << " has gone from the " << place << '\n';
        continue;
      }
      if (item.added()) {
        say() << "finds " << int{item.after->count} << ' ' << name(item.after->thing) << " in the " << place << '\n';
        for (int i = 0; i < item.after->count; ++i) client.send(Use{.uid = item.key});
      }
      look_through(item.added() ? none : item.before->contents, item.after->contents, "bag");
    }
  }

  std::string label_;
};

}  // namespace survival
