#include "ring/film_file.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <boost/crc.hpp>

#include "base/path.h"

namespace replicate::impl::ring {
namespace {

constexpr std::string_view kName = "REPFILM";
// The bytes around the name are those that do not survive being handled as text.
constexpr std::string_view kSignature = "\x89REPFILM\r\n\x1a\n";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kLargestRecord = std::size_t{1} << 24U;

using Number = std::array<std::uint8_t, sizeof(std::uint32_t)>;

Number check_of(Bytes bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return std::bit_cast<Number>(static_cast<std::uint32_t>(crc.checksum()));
}

std::FILE* open_file(std::string_view path, std::string_view mode) {
#ifdef _WIN32
  return _wfopen(path_of(path).c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
  return std::fopen(path_of(path).c_str(), std::string(mode).c_str());
#endif
}

}  // namespace

Error FilmFile::create(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "wb"));
  if (!file_) return system_error("write");
  put({reinterpret_cast<const std::uint8_t*>(kSignature.data()), kSignature.size()});
  put_number(kVersion);
  return flush();
}

void FilmFile::write(Bytes record) {
  if (record.size() > kLargestRecord) write_error_ = error(REP_OVER_LIMIT, "cannot hold so large an input table");
  put_number(static_cast<std::uint32_t>(record.size()));
  put_checked(record);
}

Error FilmFile::flush() {
  if (!write_error_ && std::fflush(file_.get()) != 0) write_error_ = system_error("write");
  return write_error_;
}

void FilmFile::put(Bytes bytes) {
  if (write_error_) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) write_error_ = system_error("write");
}

void FilmFile::put_checked(Bytes bytes) {
  put(bytes);
  put(check_of(bytes));
}

void FilmFile::put_number(std::uint32_t number) { put_checked(std::bit_cast<Number>(number)); }

Error FilmFile::open(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "rb"));
  if (!file_) return system_error("read");
  if (Error failure = read_signature()) return failure;
  std::uint32_t version = 0;
  if (Error failure = get_number(version)) return failure;
  if (version == 0) return damaged("it has no version");
  if (version == kVersion) return {};
  return error(REP_PROTOCOL_MISMATCH,
               fmt::format("is from a newer release: it has version {}, and this one reads {}", version, kVersion));
}

Error FilmFile::read_signature() {
  std::string start(kSignature.size(), 0);
  start.resize(std::fread(start.data(), 1, start.size(), file_.get()));
  bytes_read_ = start.size();
  if (std::ferror(file_.get()) != 0) return system_error("read");
  if (start.empty()) return error(REP_INVALID, "is empty");
  if (kSignature.starts_with(start)) return {};

  // Far enough to find the name in UTF-16.
  std::array<char, 16> more{};
  start.append(more.data(), std::fread(more.data(), 1, more.size(), file_.get()));
  std::erase(start, 0);
  if (start.find(kName) == std::string::npos) return {REP_INVALID, fmt::format("\"{}\" is not a film", path_)};
  return error(REP_INVALID, "is damaged: it seems to have been copied as text, with line ends or encoding converted");
}

Error FilmFile::read(Buffer& record) {
  record_at_ = bytes_read_;
  std::uint32_t size = 0;
  if (Error failure = get_number(size)) return failure;
  if (size == 0 || size > kLargestRecord) return damaged("a record has an impossible size");
  record.resize(size);
  return get_checked(record);
}

bool FilmFile::at_end() {
  record_at_ = bytes_read_;
  return std::fgetc(file_.get()) == EOF;
}

Error FilmFile::get(std::span<std::uint8_t> bytes) {
  bytes_read_ += bytes.size();
  if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return {};
  return std::ferror(file_.get()) != 0 ? system_error("read") : error(REP_INTERRUPTED, "is cut short");
}

Error FilmFile::get_checked(std::span<std::uint8_t> bytes) {
  Number check{};
  if (Error failure = get(bytes)) return failure;
  if (Error failure = get(check)) return failure;
  return check == check_of(bytes) ? Error{} : damaged("a checksum is wrong");
}

Error FilmFile::get_number(std::uint32_t& number) {
  Number bytes{};
  Error failure = get_checked(bytes);
  number = std::bit_cast<std::uint32_t>(bytes);
  return failure;
}

Error FilmFile::error(rep_code code, std::string_view complaint) const {
  return {code, fmt::format("the film \"{}\" {}", path_, complaint)};
}

Error FilmFile::damaged(std::string_view cause) const {
  return error(REP_INVALID, fmt::format("is damaged from byte {}: {}", record_at_, cause));
}

Error FilmFile::system_error(std::string_view action) const {
  const std::string cause = std::generic_category().message(errno);
  return {REP_SYSTEM, fmt::format("cannot {} the film \"{}\": {}", action, path_, cause)};
}

}  // namespace replicate::impl::ring
