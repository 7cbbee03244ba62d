// Saves a secret, for the commands that generate keys.
#pragma once

#include <string>
#include <string_view>

namespace replicate::cli {

// Writes a new file that only its owner can read. Throws if the path exists or the write fails, and leaves no
// half-written file.
void create_private_file(const std::string& path, std::string_view text);

}  // namespace replicate::cli
