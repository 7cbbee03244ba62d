// Turns the lines of a trace file into rows of numbers, and refuses a header or a cell that it would have to guess at.
// docs/performance.md describes the form of the file. trace_file.h puts the rows together.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "bench/public/csv.h"

namespace bench::public_scenes {

enum Column : std::size_t { kTick, kId, kX, kY, kZ, kYaw, kPitch, kQx, kQy, kQz, kQw, kColumnCount };

constexpr std::array<std::string_view, kColumnCount> kColumnNames{"tick",  "id", "x",  "y",  "z", "yaw",
                                                                  "pitch", "qx", "qy", "qz", "qw"};

struct TraceRow {
  std::uint32_t tick = 0;
  std::uint32_t id = 0;
  std::array<float, kColumnCount> values{};  // From kX on. An empty cell gives 0.
  std::bitset<kColumnCount> filled;          // The cells that are not empty.

  bool has_angles() const { return filled[kYaw] || filled[kPitch]; }
  bool has_quaternion() const { return filled[kQx] || filled[kQy] || filled[kQz] || filled[kQw]; }
};

class TraceRows {
 public:
  // Reads the header. This and `next` throw an error that names the line.
  explicit TraceRows(CsvReader& csv);

  // Returns nothing at the end of the file.
  std::optional<TraceRow> next();

 private:
  std::uint32_t read_whole_number(Column column, const std::string& cell) const;
  float read_value(Column column, const std::string& cell) const;

  CsvReader& csv_;
  // What each cell of a row holds. It is nothing for a column that is ignored.
  std::vector<std::optional<Column>> columns_;
  std::size_t fewest_cells_ = 0;  // A row must reach the last column that has a name.
};

}  // namespace bench::public_scenes
