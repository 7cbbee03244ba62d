#include "schema/diagnostics.h"

#include <algorithm>

#include "common/edit_distance.h"
#include "schema/names.h"

namespace replicate::impl {

void Diagnostics::add_text(const Location& location, std::string text) {
  const auto added = found_.emplace(location, std::move(text)).first;
  full_ = found_.size() > kMostReported;
  if (full_) found_.erase(added);
}

Error Diagnostics::error() const {
  if (empty()) return {};
  std::string message;
  for (const auto& [location, text] : found_) {
    if (!message.empty()) message += '\n';
    if (location.line != 0) {
      message += fmt::format("{}:{}: ", location.file, location.line);
    } else if (!location.file.empty()) {
      message += location.file + ": ";
    }
    message += location.subject.empty() ? "error: " + text : fmt::format("error: {}: {}", location.subject, text);
  }
  if (full_) {
    message += fmt::format("\nerror: there are more mistakes than the limit of {} that are reported; mend these first",
                           kMostReported);
  }
  return {REP_BAD_SCHEMA, message};
}

// A candidate may differ by one edit for every three letters, but by at least one and at most three. The first of the
// closest wins.
std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kSwapCost = 1;
  std::string best;
  std::size_t least = std::clamp<std::size_t>(last_part(word).size() / 3, 1, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (least == 0) break;
    const std::size_t edits =
        std::min(common::edit_distance(word, candidate, kSwapCost, least - 1),
                 common::edit_distance(last_part(word), last_part(candidate), kSwapCost, least - 1));
    if (edits < least) best = candidate;
    least = edits;
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string> candidates, std::string_view otherwise) {
  const std::string best = nearest(word, candidates);
  return best.empty() ? std::string(otherwise) : fmt::format("did you mean `{}`?", best);
}

}  // namespace replicate::impl
