// Puts a save on a disk, so that no failure and no crash costs the last good one. It may run on any thread.
//
// The new save is written to FILE.new and synced. The present FILE gets a second name, which is renamed to
// FILE.previous. Then FILE.new is renamed to FILE. So FILE is never missing and never partly written.
#pragma once

#include <string>

#include "base/error.h"
#include "host/saves/contents.h"
#include "schema/model.h"

namespace replicate::impl {

// `schema` is that of the contents. A file that does not fit it is not replaced.
Error write_save_file(const SaveContents& contents, const Schema& schema, const std::string& path);

}  // namespace replicate::impl
