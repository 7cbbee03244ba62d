#include "bench/public/csv.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <fmt/core.h>
#include <boost/tokenizer.hpp>

#include "cli/text.h"
#include "libreplicate/src/common/decode_text.h"

namespace bench::public_scenes {
namespace {

constexpr std::size_t kMostMebibytes = 256;
constexpr std::size_t kLongestLine = 65'536;

// zlib passes a file that is not gzipped through as it is.
std::string read_bytes(const std::string& path, const std::string& name) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw std::runtime_error(fmt::format("cannot open {}: {}", name, std::strerror(errno)));
  std::string bytes;
  std::array<char, 65'536> chunk{};
  for (int size = 0; (size = gzread(file.get(), chunk.data(), chunk.size())) > 0;) {
    bytes.append(chunk.data(), size);
    if (bytes.size() > kMostMebibytes << 20U) {
      throw std::runtime_error(fmt::format("{} holds more than {} MiB of text", name, kMostMebibytes));
    }
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_OK) return bytes;
  throw std::runtime_error(fmt::format(
      "cannot read {}: {}", name, error == Z_ERRNO ? std::strerror(errno) : "its gzip data is damaged or cut short"));
}

}  // namespace

CsvReader::CsvReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path), text_(replicate::common::decode_text(read_bytes(path, name_))) {
  // The header comes first, and its names hold none of these.
  const std::string_view content = replicate::cli::trimmed(text_);
  const std::string_view header = content.substr(0, content.find('\n'));
  const std::string_view separators = ",;\t|";
  separator_ = std::ranges::max(separators, {}, [&](char separator) { return std::ranges::count(header, separator); });
}

bool CsvReader::next_row() {
  const boost::escaped_list_separator<char> syntax("", std::string(1, separator_), "\"");
  while (next_line_start_ < text_.size()) {
    const std::size_t end = std::min(text_.find('\n', next_line_start_), text_.size());
    const std::string_view line = std::string_view(text_).substr(next_line_start_, end - next_line_start_);
    next_line_start_ = end + 1;
    ++line_number_;
    if (line.size() > kLongestLine) fail(fmt::format("the line is longer than {} bytes", kLongestLine));
    if (std::ranges::count(line, '"') % 2 != 0) fail("a quote is not closed");
    cells_.clear();
    for (const std::string& cell : boost::tokenizer<boost::escaped_list_separator<char>, const char*>(
             line.data(), line.data() + line.size(), syntax)) {
      cells_.emplace_back(replicate::cli::trimmed(cell));
    }
    if (!std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

void CsvReader::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name_, line_number_, cause));
}

std::string quoted_cell(std::string_view cell) {
  constexpr std::size_t kMostBytes = 40;
  std::string shown(cell.substr(0, replicate::common::valid_utf8_prefix(cell, kMostBytes)));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, '?');
  return fmt::format("'{}{}'", shown, shown.size() < cell.size() ? "..." : "");
}

}  // namespace bench::public_scenes
