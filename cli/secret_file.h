// Reads a file that may hold a key or a token, as a program starts. People paste the secret itself where the path
// belongs, so an error never repeats a path that looks like one.
#pragma once

#include <string>
#include <string_view>

namespace replicate::cli {

// Returns the bytes of the file that `option` names. Throws UsageError if `path` seems to be a secret, and another
// exception if the file cannot be read.
std::string read_secret_file(std::string_view option, const std::string& path);

}  // namespace replicate::cli
