#include "server/game_module.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include <fmt/core.h>
#include <replicate/base.h>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "cli/path.h"
#include "server/process/fatal.h"
#include "server/process/system.h"

namespace replicate::server {
namespace {

namespace fs = std::filesystem;

// Every module of this version has at least the members that the version began with.
constexpr std::size_t kLeastTableSize = offsetof(rep_module, destroy) + sizeof(rep_module::destroy);

// Copies a struct from a module that may have been built with older headers. Members that those lacked read as zero.
template <class T>
T copy_sized(const T& theirs) {
  T ours{};
  std::memcpy(&ours, &theirs, std::min<std::size_t>(theirs.size, sizeof(T)));
  ours.size = sizeof(T);
  return ours;
}

std::string find_cubes() {
  const fs::path here = boost::dll::program_location().parent_path();
  const fs::path built = (here / REPLICATE_CUBES_BUILT).lexically_normal();
  const fs::path installed = (here / REPLICATE_CUBES_INSTALLED).lexically_normal();
  if (fs::exists(built)) return cli::text_of(built);
  if (fs::exists(installed)) return cli::text_of(installed);
  throw std::runtime_error(fmt::format("the Cubes module is at neither {} nor {}; name a module with --game",
                                       cli::text_of(built), cli::text_of(installed)));
}

}  // namespace

GameModule::GameModule(const std::optional<std::string>& path)
    : path_(path ? *path : find_cubes()), library_(std::make_unique<boost::dll::shared_library>()) {
  open();
  read_table();
  const std::string failure = fmt::format("the game module {} gave no schema", path_);
  const ExitOnFatal guard(failure);
  schema_ = table_.schema();
  if (schema_ == nullptr) throw std::runtime_error(failure);
}

GameModule::~GameModule() = default;

rep_host_config GameModule::config() const {
  rep_host_config defaults{};
  defaults.size = sizeof(defaults);
  return table_.config != nullptr ? copy_sized(*table_.config) : defaults;
}

void GameModule::open() {
  const fs::path file = cli::path_of(path_);
  std::error_code error;
  if (!fs::is_regular_file(file, error)) {
    throw std::runtime_error(
        fmt::format("cannot load the game module {}: {}", path_, error ? error.message() : "it is not a file"));
  }
  // Every symbol is bound now, so that a module built for a newer library fails here and not in the middle of a match.
  // On Windows, the altered path finds the DLLs that lie beside the module.
  namespace mode = boost::dll::load_mode;
  library_->load(fs::absolute(file).make_preferred(), error,
                 mode::rtld_now | mode::rtld_local | mode::load_with_altered_search_path);
  if (error)
    throw std::runtime_error(fmt::format("cannot load the game module {}: {}", path_, system::load_failure(error)));
}

void GameModule::read_table() {
  if (!library_->has(REP_MODULE_SYMBOL)) {
    throw std::runtime_error(
        fmt::format("{} is not a game module: it has no {}, which REPLICATE_MODULE defines", path_, REP_MODULE_SYMBOL));
  }
  const rep_module* theirs = library_->get<const rep_module*()>(REP_MODULE_SYMBOL)();
  if (theirs != nullptr && theirs->version != REP_MODULE_VERSION) {
    throw std::runtime_error(
        fmt::format("the game module {} has module version {}, and this server needs {}; rebuild it with Replicate {}",
                    path_, theirs->version, REP_MODULE_VERSION, rep_version()));
  }
  if (theirs != nullptr && theirs->size >= kLeastTableSize) table_ = copy_sized(*theirs);
  if (const Error error(rep_host_check_config(table_.config)); error) {
    throw std::runtime_error(fmt::format("the game module {} has a bad config: {}", path_, error.message()));
  }
  if (table_.schema == nullptr || table_.create == nullptr || table_.step == nullptr || table_.destroy == nullptr) {
    throw std::runtime_error(fmt::format("the game module {} gave an incomplete rep_module", path_));
  }
}

}  // namespace replicate::server
