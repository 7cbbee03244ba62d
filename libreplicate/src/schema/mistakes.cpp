#include "schema/mistakes.h"

#include <algorithm>
#include <vector>

#include "base/utf8.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

// Letters added, dropped, changed or swapped, without regard to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = ascii_lower(a[i - 1]) == ascii_lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

void Mistakes::add_text(const Place& place, std::string text) { found_.emplace(place, std::move(text)); }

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
  return {REP_BAD_SCHEMA, message};
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  std::string best;
  std::size_t least = std::clamp<std::size_t>(last_part(word).size() / 3, 1, 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        std::min(edit_distance(word, candidate), edit_distance(last_part(word), last_part(candidate)));
    if (distance < least) {
      least = distance;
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
