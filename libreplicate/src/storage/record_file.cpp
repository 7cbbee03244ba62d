#include "storage/record_file.h"

#include <array>
#include <bit>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <boost/crc.hpp>

#include "base/path.h"

namespace replicate::impl {
namespace {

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

Error RecordFile::create(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "wb"));
  if (!file_) return system_error("write");
  put({reinterpret_cast<const std::uint8_t*>(format_.signature.data()), format_.signature.size()});
  put_number(format_.version);
  return flush();
}

void RecordFile::write(Bytes record) {
  if (record.size() > kLargestRecord) write_error_ = error(REP_OVER_LIMIT, format_.too_large);
  put_number(static_cast<std::uint32_t>(record.size()));
  put_checked(record);
}

Error RecordFile::flush() {
  if (!write_error_ && std::fflush(file_.get()) != 0) write_error_ = system_error("write");
  return write_error_;
}

void RecordFile::put(Bytes bytes) {
  if (write_error_) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) write_error_ = system_error("write");
}

void RecordFile::put_checked(Bytes bytes) {
  put(bytes);
  put(check_of(bytes));
}

void RecordFile::put_number(std::uint32_t number) { put_checked(std::bit_cast<Number>(number)); }

Error RecordFile::open(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "rb"));
  if (!file_) return system_error("read");
  if (Error failure = read_signature()) return failure;
  std::uint32_t version = 0;
  if (Error failure = get_number(version)) return failure;
  if (version == 0) return damaged("it has no version");
  if (version == format_.version) return {};
  return error(REP_PROTOCOL_MISMATCH, fmt::format("is from a newer release: it has version {}, and this one reads {}",
                                                  version, format_.version));
}

Error RecordFile::read_signature() {
  std::string start(format_.signature.size(), 0);
  start.resize(std::fread(start.data(), 1, start.size(), file_.get()));
  bytes_read_ = start.size();
  if (std::ferror(file_.get()) != 0) return system_error("read");
  if (start.empty()) return error(REP_INVALID, "is empty");
  // A file that ends inside the signature passes here, and the next read reports it as cut short.
  if (format_.signature.starts_with(start)) return {};

  // The signature is wrong. If the magic word is near the start, even in UTF-16, the file was converted as text.
  std::array<char, 16> more{};
  start.append(more.data(), std::fread(more.data(), 1, more.size(), file_.get()));
  std::erase(start, 0);
  if (start.find(format_.magic) == std::string::npos)
    return {REP_INVALID, fmt::format("\"{}\" is not a {}", path_, format_.noun)};
  return error(REP_INVALID, "is damaged: it seems to have been copied as text, with line ends or encoding converted");
}

Error RecordFile::read(Buffer& record) {
  record_at_ = bytes_read_;
  std::uint32_t size = 0;
  if (Error failure = get_number(size)) return failure;
  if (size == 0 || size > kLargestRecord) return damaged("a record has an impossible size");
  record.resize(size);
  return get_checked(record);
}

bool RecordFile::at_end() {
  record_at_ = bytes_read_;
  return std::fgetc(file_.get()) == EOF;
}

Error RecordFile::get(std::span<std::uint8_t> bytes) {
  bytes_read_ += bytes.size();
  if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()) return {};
  return std::ferror(file_.get()) != 0 ? system_error("read") : error(REP_INTERRUPTED, "is cut short");
}

Error RecordFile::get_checked(std::span<std::uint8_t> bytes) {
  Number check{};
  if (Error failure = get(bytes)) return failure;
  if (Error failure = get(check)) return failure;
  return check == check_of(bytes) ? Error{} : damaged("a checksum is wrong");
}

Error RecordFile::get_number(std::uint32_t& number) {
  Number bytes{};
  Error failure = get_checked(bytes);
  number = std::bit_cast<std::uint32_t>(bytes);
  return failure;
}

Error RecordFile::error(rep_code code, std::string_view complaint) const {
  return {code, fmt::format("the {} \"{}\" {}", format_.noun, path_, complaint)};
}

Error RecordFile::damaged(std::string_view cause) const {
  return error(REP_INVALID, fmt::format("is damaged from byte {}: {}", record_at_, cause));
}

Error RecordFile::system_error(std::string_view action) const {
  const std::string cause = std::generic_category().message(errno);
  return {REP_SYSTEM, fmt::format("cannot {} the {} \"{}\": {}", action, format_.noun, path_, cause)};
}

}  // namespace replicate::impl
