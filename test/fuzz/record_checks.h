// Puts the checksums of a record file right, so that the fuzzer's changes get past them and reach the records' readers.
#pragma once

#include <boost/crc.hpp>

#include "base/bytes.h"
#include "fuzz/target.h"

namespace fuzz {

inline Buffer with_right_checks(Bytes input, std::size_t signature_size) {
  Buffer file(input.begin(), input.end());
  std::size_t at = signature_size;
  const auto put_right = [&](std::size_t size) {
    if (at + size + 4 > file.size()) return false;
    boost::crc_32_type crc;
    crc.process_bytes(&file[at], size);
    replicate::impl::store<std::uint32_t>(&file[at + size], crc.checksum());
    at += size + 4;
    return true;
  };
  for (bool more = put_right(4); more;)
    more = put_right(4) && put_right(replicate::impl::load<std::uint32_t>(&file[at - 8]));
  return file;
}

}  // namespace fuzz
