#include "storage/record_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <boost/crc.hpp>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "base/path.h"

namespace replicate::impl {
namespace {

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

bool sync_file(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0;
#endif
}

bool seek_file(std::FILE* file, std::uint64_t offset) {
#ifdef _WIN32
  return _fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
#else
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
#endif
}

}  // namespace

Error RecordFile::create(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "wb"));
  return file_ ? put_header() : system_error("write");
}

void RecordFile::create(Buffer& bytes) {
  output_ = &bytes;
  fatal_if(put_header());
}

Error RecordFile::put_header() {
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
  if (!write_error_ && file_ && std::fflush(file_.get()) != 0) write_error_ = system_error("write");
  return write_error_;
}

Error RecordFile::sync() {
  if (!flush() && file_ && !sync_file(file_.get())) write_error_ = system_error("write");
  return write_error_;
}

void RecordFile::put(Bytes bytes) {
  if (write_error_) return;
  if (output_ != nullptr) {
    output_->insert(output_->end(), bytes.begin(), bytes.end());
  } else if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    write_error_ = system_error("write");
  }
}

void RecordFile::put_checked(Bytes bytes) {
  put(bytes);
  put(check_of(bytes));
}

void RecordFile::put_number(std::uint32_t number) { put_checked(std::bit_cast<Number>(number)); }

Error RecordFile::open(const std::string& path) {
  path_ = path;
  file_.reset(open_file(path, "rb"));
  return file_ ? read_header() : system_error("read");
}

Error RecordFile::open(Bytes bytes) {
  input_ = bytes;
  return read_header();
}

Error RecordFile::read_header() {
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
  start.resize(get_some(start.data(), start.size()));
  if (has_failed()) return system_error("read");
  if (start.empty()) return error(REP_INVALID, "is empty");
  // A file that ends inside the signature passes here, and the next read reports it as cut short.
  if (format_.signature.starts_with(start)) return {};

  // The signature is wrong. If the magic word is near the start, even in UTF-16, the file was converted as text.
  std::array<char, 16> more{};
  start.append(more.data(), get_some(more.data(), more.size()));
  std::erase(start, 0);
  if (start.find(format_.magic) == std::string::npos) {
    return invalid(file_ ? fmt::format("\"{}\" is not a {}", path_, format_.noun)
                         : fmt::format("the bytes are not a {}", format_.noun));
  }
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
  std::uint8_t byte = 0;
  return get_some(&byte, 1) == 0;
}

Error RecordFile::seek(std::uint64_t offset) {
  if (offset != bytes_read_ && file_ && !seek_file(file_.get(), offset)) return system_error("read");
  bytes_read_ = offset;
  return {};
}

std::size_t RecordFile::get_some(void* to, std::size_t size) {
  if (file_) {
    size = std::fread(to, 1, size, file_.get());
  } else {
    const Bytes rest = input_.subspan(static_cast<std::size_t>(bytes_read_));
    size = std::min(size, rest.size());
    std::ranges::copy(rest.first(size), offset_by(to, 0));
  }
  bytes_read_ += size;
  return size;
}

Error RecordFile::get(std::span<std::uint8_t> bytes) {
  if (get_some(bytes.data(), bytes.size()) == bytes.size()) return {};
  return has_failed() ? system_error("read") : error(REP_INTERRUPTED, "is cut short");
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
  if (path_.empty()) return {code, fmt::format("the {} {}", format_.noun, complaint)};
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
