// What is fuzzed, apart from the engine that does it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace fuzz {

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::vector<std::uint8_t>;

struct Target {
  std::string_view name;
  // Aborts on a finding. The same input always does the same.
  void (*run)(Bytes input);
  // Valid inputs, made afresh so that they follow the protocol as it changes.
  std::vector<Buffer> (*seeds)();
  // Whether an input is a Script, which has a mutator of its own.
  bool scripted = false;
};

Target host_target();
Target client_target();
Target ring_target();
Target secure_target();
Target text_target();
Target schema_target();
Target film_target();
Target programs_target();

// Exits with a list of the names if there is no such target.
Target find_target(std::string_view name);

[[noreturn]] void fail(std::string_view what, std::string_view detail = {});
inline void require(bool holds, std::string_view what, std::string_view detail = {}) {
  if (!holds) fail(what, detail);
}

Buffer read_file(const std::filesystem::path& path);

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Buffer as_buffer(std::string_view text) { return {text.begin(), text.end()}; }

}  // namespace fuzz
