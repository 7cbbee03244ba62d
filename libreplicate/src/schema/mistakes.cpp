#include "schema/mistakes.h"

#include <algorithm>

#include "base/utf8.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// Whether at most `edits` letters added, dropped, changed or swapped turn `a` into `b`, without regard to case.
bool is_within(std::string_view a, std::string_view b, std::size_t edits) {
  if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
  while (!a.empty() && !b.empty() && ascii_lower(a.front()) == ascii_lower(b.front())) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return true;
  if (edits == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(a.substr(1), b.substr(1), edits - 1) || is_within(a.substr(1), b, edits - 1) ||
         is_within(a, b.substr(1), edits - 1) || (swapped && is_within(a.substr(2), b.substr(2), edits - 1));
}

}  // namespace

void Mistakes::add_text(const Place& place, std::string text) {
  const auto added = found_.emplace(place, std::move(text)).first;
  full_ = found_.size() > kMostReported;
  if (full_) found_.erase(added);
}

Error Mistakes::error() const {
  if (empty()) return {};
  std::string message;
  for (const auto& [place, text] : found_) {
    if (!message.empty()) message += '\n';
    if (place.line != 0) {
      message += fmt::format("{}:{}: ", place.file, place.line);
    } else if (!place.file.empty()) {
      message += place.file + ": ";
    }
    message += place.subject.empty() ? "error: " + text : fmt::format("error: {}: {}", place.subject, text);
  }
  if (full_) {
    message += fmt::format("\nerror: there are more mistakes than the limit of {} that are reported; mend these first",
                           kMostReported);
  }
  return {REP_BAD_SCHEMA, message};
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  std::string best;
  std::size_t least = std::clamp<std::size_t>(last_part(word).size() / 3, 1, 3) + 1;
  for (const std::string& candidate : candidates) {
    while (least > 0 &&
           (is_within(word, candidate, least - 1) || is_within(last_part(word), last_part(candidate), least - 1))) {
      --least;
      best = candidate;
    }
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string> candidates, std::string_view otherwise) {
  const std::string best = nearest(word, candidates);
  return best.empty() ? std::string(otherwise) : fmt::format("did you mean `{}`?", best);
}

}  // namespace replicate::impl
