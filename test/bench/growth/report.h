// The growth benchmark's results as text: lines for a terminal, and the manual's table.
#pragma once

#include <span>
#include <string>

#include "bench/growth/measurement.h"

namespace bench::growth {

struct Result {
  const Row* row = nullptr;
  Measurement measurement;
};

// A line for each side that the row judges.
std::string as_lines(const Result& result);
std::string as_markdown(std::span<const Result> results);

}  // namespace bench::growth
