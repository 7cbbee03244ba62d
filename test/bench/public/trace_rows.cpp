#include "bench/public/trace_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <stdexcept>

#include <fmt/core.h>

#include "cli/text.h"

namespace bench::public_scenes {
namespace {

constexpr std::string_view kHeaders = "tick,id,x,y,z,yaw,pitch or tick,id,x,y,z,qx,qy,qz,qw";

struct Limit {
  double magnitude;
  std::string_view meaning;
};

// Positions are held to the range in traces.fbs. Angles are held to a full turn, so that degrees cannot pass for
// radians.
Limit limit_of(Column column) {
  if (column <= kZ) return {512, "a position in metres"};
  if (column <= kPitch) return {6.3, "an angle in radians"};
  return {1.01, "a member of a unit quaternion"};
}

// Returns NaN for text that is not a number, so that it fails every test of range.
double to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return replicate::cli::parse_number<double>(text).value_or(std::numeric_limits<double>::quiet_NaN());
}

}  // namespace

TraceRows::TraceRows(CsvReader& csv) : csv_(csv) {
  if (!csv.next_row()) throw std::runtime_error(fmt::format("{} is empty", csv.name()));
  std::bitset<kColumnCount> named;
  std::string unknown;
  for (const std::string& cell : csv.cells()) {
    const auto name = std::ranges::find(kColumnNames, replicate::cli::normalised_name(cell));
    if (name == kColumnNames.end()) {
      columns_.emplace_back();
      if (!cell.empty()) unknown += (unknown.empty() ? "" : ", ") + quoted_cell(cell);
    } else {
      const auto column = static_cast<Column>(name - kColumnNames.begin());
      if (named[column]) csv.fail(fmt::format("there are two columns named {}", *name));
      named.set(column);
      columns_.emplace_back(column);
    }
    if (!cell.empty()) fewest_cells_ = columns_.size();
  }
  for (const Column column : {kTick, kId}) {
    if (named[column]) continue;
    csv.fail(
        fmt::format("there is no column named {}; begin with a header such as {}", kColumnNames[column], kHeaders));
  }
  // A misspelt column would lower the figure, so it must not pass in silence.
  if (!unknown.empty()) fmt::print(stderr, "{}: ignoring these unknown columns: {}\n", csv.name(), unknown);
}

std::optional<TraceRow> TraceRows::next() {
  if (!csv_.next_row()) return std::nullopt;
  const std::vector<std::string>& cells = csv_.cells();
  // A row may differ from the header only by separators at the end of either.
  const auto beyond_header = std::span(cells).subspan(std::min(cells.size(), columns_.size()));
  if (cells.size() < fewest_cells_ || !std::ranges::all_of(beyond_header, &std::string::empty)) {
    csv_.fail(fmt::format("the row has {} cells, and the header has {}", cells.size(), columns_.size()));
  }

  TraceRow row;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!columns_[i]) continue;
    const Column column = *columns_[i];
    row.filled[column] = !cells[i].empty();
    if (column == kTick || column == kId) {
      (column == kTick ? row.tick : row.id) = read_whole_number(column, cells[i]);
    } else if (row.filled[column]) {
      row.values[column] = read_value(column, cells[i]);
    }
  }
  const auto& values = row.values;
  const float length = std::hypot(std::hypot(values[kQx], values[kQy]), std::hypot(values[kQz], values[kQw]));
  if (row.has_quaternion() && std::abs(length - 1) > 0.01F) {
    csv_.fail(fmt::format("the quaternion's length is {:.3f}, and must be 1", length));
  }
  return row;
}

std::uint32_t TraceRows::read_whole_number(Column column, const std::string& cell) const {
  constexpr std::uint32_t kMost = std::numeric_limits<std::uint32_t>::max();
  const double number = to_number(cell);
  if (number >= 0 && number <= kMost && number == std::floor(number)) return static_cast<std::uint32_t>(number);
  csv_.fail(
      fmt::format("{} is {}, and must be a whole number from 0 to {}", kColumnNames[column], quoted_cell(cell), kMost));
}

// No value reaches 1,000, so a comma within a cell can only be a decimal comma.
float TraceRows::read_value(Column column, const std::string& cell) const {
  std::string with_point = cell;
  std::ranges::replace(with_point, ',', '.');
  const double number = to_number(with_point);
  const Limit limit = limit_of(column);
  if (std::abs(number) <= limit.magnitude) return static_cast<float>(number);
  csv_.fail(fmt::format("{0} is {1}, and must be {2}, from -{3} to {3}", kColumnNames[column], quoted_cell(cell),
                        limit.meaning, limit.magnitude));
}

}  // namespace bench::public_scenes
