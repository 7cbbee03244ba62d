// The constants of a film's file, which its writer and its reader share. The file is a RecordFile that holds one Start
// record, any number of Turns records and one End record. schemas/film.fbs describes all three.
#pragma once

#include <cstdint>

#include "storage/record_file.h"

namespace replicate::impl::ring {

constexpr RecordFormat kFilmFormat{.noun = "film",
                                   .signature = "\x89REPFILM\r\n\x1a\n",
                                   .magic = "REPFILM",
                                   .version = 1,
                                   .too_large = "cannot hold so large an input table"};

constexpr std::uint32_t kMostTicksInRecord = 1024;

}  // namespace replicate::impl::ring
