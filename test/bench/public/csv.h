// Reads a CSV file a row at a time, in the forms in which spreadsheets and scripts save one. It knows nothing of
// traces.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench::public_scenes {

class CsvReader {
 public:
  // Reads the whole file, which may be gzipped. The path "-" is standard input. Throws if it cannot.
  explicit CsvReader(const std::string& path);

  // Moves to the next row that has anything in it. Returns false at the end of the file.
  bool next_row();
  // The row's cells, without quotes or surrounding space. A cell cannot span lines.
  const std::vector<std::string>& cells() const { return cells_; }

  // Throws an error that names the file and the row's line.
  [[noreturn]] void fail(std::string_view cause) const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::string text_;
  char separator_ = ',';
  std::size_t next_line_start_ = 0;
  std::size_t line_number_ = 0;
  std::vector<std::string> cells_;
};

// The cell in quotes for a message, cut short and without the characters that a terminal would obey.
std::string quoted_cell(std::string_view cell);

}  // namespace bench::public_scenes
