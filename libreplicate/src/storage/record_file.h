// A file of checksummed records, on a disk or in memory. It is the container of films, saves and recordings, and knows
// nothing of what the records hold. A file that was cut short or damaged can still be read up to that point.
//
//   file   = signature  version check  record*
//   record = size check  bytes check
//
// The version, the sizes and the checks are little-endian numbers of 32 bits. Each check is the CRC-32 of the item
// before it. A size has a check of its own, so that a damaged size is not mistaken for a file that was cut short.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"

namespace replicate::impl {

constexpr std::size_t kLargestRecord = std::size_t{1} << 24U;

// What tells one kind of record file from another. The texts must outlive every file of this format.
struct RecordFormat {
  std::string_view noun;  // What errors call such a file, as in "the film".
  // The file's first bytes. Around `magic` it should have bytes that do not survive being handled as text.
  std::string_view signature;
  std::string_view magic;  // The readable part of the signature, by which a file that was handled as text is known.
  std::uint32_t version = 1;
  std::string_view too_large;  // The complaint about a record of more than 16 MiB. See RecordFile::error.
};

// One object either writes a file, after `create`, or reads one, after `open`. Every error names the file, unless
// it is in memory.
class RecordFile {
 public:
  explicit RecordFile(const RecordFormat& format) : format_(format) {}

  // Creates or empties the file, and writes its signature and version.
  Error create(const std::string& path);
  // The same for a file in memory, which is appended to `bytes`. They must outlive this object.
  void create(Buffer& bytes);
  // The record must not be empty. After a failure nothing more is written, and every flush reports it.
  void write(Bytes record);
  // Hands what has been written to the operating system, so that it outlives the process.
  Error flush();
  // Flushes, and waits until the disk has it all.
  Error sync();

  // Opens the file, and checks its signature and version.
  Error open(const std::string& path);
  // The same for a file in memory. The bytes must outlive this object.
  Error open(Bytes bytes);
  // Reads the next record. Fails with REP_INTERRUPTED if the file ends first.
  Error read(Buffer& record);
  // Whether the file ends here. This consumes a byte if it does not, so no record can be read afterwards.
  bool at_end();
  // Where the next record begins. `seek` goes back to such a place.
  std::uint64_t offset() const { return bytes_read_; }
  Error seek(std::uint64_t offset);

  // Makes an error about this file. `complaint` is the rest of a sentence whose subject is the file: "is empty".
  Error error(rep_code code, std::string_view complaint) const;
  // Makes an error that says the file is damaged from the start of the last record that was read.
  Error damaged(std::string_view cause) const;

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void put(Bytes bytes);
  void put_checked(Bytes bytes);
  void put_number(std::uint32_t number);

  Error put_header();
  Error read_header();
  Error read_signature();
  // Returns how many bytes there were.
  std::size_t get_some(void* to, std::size_t size);
  bool has_failed() const { return file_ && std::ferror(file_.get()) != 0; }
  Error get(std::span<std::uint8_t> bytes);
  Error get_checked(std::span<std::uint8_t> bytes);
  Error get_number(std::uint32_t& number);

  Error system_error(std::string_view action) const;

  RecordFormat format_;
  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;  // Null for a file in memory, which is one of the next two.
  Buffer* output_ = nullptr;
  Bytes input_;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t record_at_ = 0;  // The offset of the record that is being read.
  Error write_error_;
};

}  // namespace replicate::impl
