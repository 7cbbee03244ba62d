// Writes a save's contents as the records of schemas/save.fbs, and reads them back. The reader checks only that the
// records are whole and well formed. consistency.h checks what they say.
#pragma once

#include "host/saves/contents.h"
#include "storage/record_file.h"

namespace replicate::impl {

constexpr RecordFormat kSaveFormat{.noun = "save",
                                   .signature = "\x89REPSAVE\r\n\x1a\n",
                                   .magic = "REPSAVE",
                                   .version = 1,
                                   .too_large = "cannot hold so long a user"};

// The file must have been created. Its next flush reports a failure.
void write_records(const SaveContents& contents, RecordFile& file);
// The file must have been opened.
Error read_records(RecordFile& file, SaveContents& contents);

}  // namespace replicate::impl
