// Loads a game's shared library and checks that this server can run it. That happens once at start-up, before the host
// is made.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <replicate/c/module.h>

namespace boost::dll {
class shared_library;
}

namespace replicate::server {

// A GameModule must outlive the game and the host that are made from it.
class GameModule {
 public:
  // Without a path, it loads the Cubes module that was built or installed with this program. A failure throws, and
  // names the cause.
  explicit GameModule(const std::optional<std::string>& path);
  ~GameModule();

  const std::string& path() const { return path_; }
  const rep_module& table() const { return table_; }
  const rep_schema* schema() const { return schema_; }
  // The module's own config, with zero for each member that it leaves to the defaults.
  rep_host_config config() const;

 private:
  void open();
  void read_table();

  std::string path_;
  std::unique_ptr<boost::dll::shared_library> library_;
  rep_module table_{};
  const rep_schema* schema_ = nullptr;
};

}  // namespace replicate::server
