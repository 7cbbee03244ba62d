// The public benchmark's results as text: Markdown tables that also read well in a terminal, and lines of JSON.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bench/public/catalogue.h"

namespace bench::public_scenes {

struct Result {
  const Scene* scene = nullptr;
  rep::Time round_trip = {};
  Totals totals = {};
  std::optional<Totals> at_level_1 = {};  // The same play on the wire of release 1.0, if that was asked for.
};

// Our figures beside all the published ones, and then the cost of messages and inputs.
std::string full_tables(std::span<const Result> results);
// For the README: our figures beside the strongest published ones.
std::string headline_table(std::span<const Result> results);
// What a reader must know before trusting the comparison. It is empty if no result has a published figure.
std::string caveat(std::span<const Result> results);

std::string json_line(const Result& result);
std::string trace_line(const Totals& totals);
std::string trace_json_line(const Totals& totals);

}  // namespace bench::public_scenes
