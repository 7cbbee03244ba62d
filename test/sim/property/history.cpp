#include "sim/property/history.h"

#include <fmt/core.h>

namespace property {

bool Life::surely_seen(Stay stay, rep_tick first, rep_tick last) const {
  for (rep_tick tick = first; tick <= last; ++tick) {
    if (access(stay, tick).sees != Sees::Surely) return false;
  }
  return first <= last;
}

std::uint64_t Life::expected(Stay stay, rep_tick tick, std::size_t variable) const {
  const Moment& moment = ticks_[tick - born_];
  const bool hidden = type_->variables[variable].audience > moment.access[stay].level;
  return hidden ? type_->defaults[variable] : values_[moment.values][variable];
}

bool Life::shows(Stay stay, rep_tick tick, std::size_t variable, std::uint64_t value) const {
  return access(stay, tick).sees != Sees::Never && expected(stay, tick, variable) == value;
}

bool Life::shows(Stay stay, rep_tick tick, const Digest& values) const {
  if (access(stay, tick).sees == Sees::Never) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (expected(stay, tick, i) != values[i]) return false;
  }
  return true;
}

std::string Life::difference(Stay stay, rep_tick tick, const Digest& values) const {
  std::string text = fmt::format("{} in tick {}:", name(), tick);
  if (!alive(tick)) return text + " it does not exist";
  if (access(stay, tick).sees == Sees::Never) return text + " the object is hidden";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (expected(stay, tick, i) == values[i]) continue;
    const Variable& variable = type_->variables[i];
    text += fmt::format(" {}{} is {:#x} and not {:#x};", variable.audience > access(stay, tick).level ? "hidden " : "",
                        variable.path, values[i], expected(stay, tick, i));
  }
  return text;
}

std::string Life::name() const { return fmt::format("{} {:#x}", type_->name, id_); }

}  // namespace property
