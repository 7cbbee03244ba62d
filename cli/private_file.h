// Files that hold keys: creating them, and asking who may read them. private_file_posix.cpp and
// private_file_windows.cpp each define these functions.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace replicate::cli {

enum class Readers : std::uint8_t { Owner, Everyone };

struct KeyFileExists : std::runtime_error {
  explicit KeyFileExists(const std::string& path)
      : std::runtime_error(path + " already exists, and a key is never overwritten") {}
};

// Writes a new file that only its owner can change. Throws if the path exists or the write fails, and leaves no
// half-written file.
void create_key_file(const std::string& path, std::string_view text, Readers readers);

// If every user of the machine may read the file, returns the command that makes it private.
std::optional<std::string> command_to_make_private(const std::string& path);

}  // namespace replicate::cli
