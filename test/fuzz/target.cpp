#include "fuzz/target.h"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>

namespace fuzz {

Target find_target(std::string_view name) {
  std::vector all = {host_target(),   client_target(),    state_target(),   ring_target(),
                     secure_target(), text_target(),      schema_target(),  film_target(),
                     save_target(),   recording_target(), programs_target()};
#ifdef FUZZ_WEB
  all.push_back(websocket_target());
  all.push_back(webtransport_target());
#endif
  for (const Target& target : all) {
    if (target.name == name) return target;
  }
  std::cerr << "there is no fuzz target \"" << name << "\"; the targets are:";
  for (const Target& target : all) std::cerr << ' ' << target.name;
  std::cerr << '\n';
  std::_Exit(2);
}

void fail(std::string_view what, std::string_view detail) {
  std::cerr << "finding: " << what << (detail.empty() ? "" : ": ") << detail << '\n';
  std::abort();
}

Buffer read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  require(file.is_open(), "a file cannot be read", path.string());
  return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

}  // namespace fuzz
