// Files of keys and tokens. People paste their contents where the path belongs, and no message may repeat those.
#pragma once

#include <string>
#include <string_view>

namespace replicate::cli {

// The bytes of the file that an option names. Throws UsageError if `path` seems to be a secret, and another exception
// if the file cannot be read.
std::string read_secret_file(std::string_view option, const std::string& path);

}  // namespace replicate::cli
