// The fuzz targets, apart from the program that drives them: libfuzzer.cpp searches for new inputs, and replay.cpp runs
// known ones.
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
  // Runs one input, and aborts on a finding. The same input always has the same effect.
  void (*run)(Bytes input);
  // Makes valid inputs to start from. They are not stored, so that they follow the protocol as it changes.
  std::vector<Buffer> (*seeds)();
  // Whether an input is a Script, which has a mutator of its own.
  bool scripted = false;
};

Target host_target();
Target client_target();
Target state_target();
Target ring_target();
Target secure_target();
Target text_target();
Target schema_target();
Target film_target();
Target save_target();
Target recording_target();
Target programs_target();
// Only where replicate::web is built.
Target websocket_target();
Target webtransport_target();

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
