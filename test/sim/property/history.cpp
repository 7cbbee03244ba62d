#include "sim/property/history.h"

#include <fmt/core.h>

namespace property {

bool Timeline::surely_seen(Session session, rep_tick first, rep_tick last) const {
  for (rep_tick tick = first; tick <= last; ++tick) {
    if (access(session, tick).sees != Sees::Surely) return false;
  }
  return first <= last;
}

std::uint64_t Timeline::expected(Session session, rep_tick tick, std::size_t variable) const {
  const Moment& moment = ticks_[tick - born_];
  const bool hidden = type_->variables[variable].audience > moment.access[session].level;
  return hidden ? type_->defaults[variable] : values_[moment.values][variable];
}

bool Timeline::shows(Session session, rep_tick tick, std::size_t variable, std::uint64_t value) const {
  return access(session, tick).sees != Sees::Never && expected(session, tick, variable) == value;
}

bool Timeline::shows(Session session, rep_tick tick, const Digest& values) const {
  if (access(session, tick).sees == Sees::Never) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (expected(session, tick, i) != values[i]) return false;
  }
  return true;
}

bool Timeline::ends_with(Session session, std::size_t variable, std::uint64_t value) const {
  return last_ && type_->variables[variable].audience <= last_->access[session].level &&
         values_[last_->values][variable] == value;
}

std::string Timeline::difference(Session session, rep_tick tick, const Digest& values) const {
  std::string text = fmt::format("{} in tick {}:", name(), tick);
  if (!alive(tick)) return text + " it does not exist";
  if (access(session, tick).sees == Sees::Never) return text + " the object is hidden";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (expected(session, tick, i) == values[i]) continue;
    const Variable& variable = type_->variables[i];
    text +=
        fmt::format(" {}{} is {:#x} and not {:#x};", variable.audience > access(session, tick).level ? "hidden " : "",
                    variable.path, values[i], expected(session, tick, i));
  }
  return text;
}

std::string Timeline::name() const { return fmt::format("{} {:#x}", type_->name, id_); }

}  // namespace property
