// A Save is a copy of a whole world, which `World::save` takes and `Host::load` carries on from. Taking it is quick,
// and any thread may then write it while the world goes on. c/save.h gives the full contract of each call.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <replicate/base.h>
#include <replicate/c/save.h>

namespace replicate {

class Save {
 public:
  // Takes the handle over.
  explicit Save(rep_save* handle) : handle_(handle) {}
  rep_save* handle() const { return handle_.get(); }

  // Replaces the file in one step, and keeps the save that was there beside it, with ".previous" after its name. A
  // failure or a crash costs no save. It refuses to replace a file that is damaged, or is not a save of this game.
  Error write(const std::string& path) const { return Error(rep_save_write(handle(), path.c_str())); }
  // The bytes that `write` would put in the file.
  std::vector<std::uint8_t> bytes() const {
    const rep_list list = rep_save_bytes(handle());
    const auto* first = static_cast<const std::uint8_t*>(list.data);
    return {first, first + list.size};
  }

 private:
  std::unique_ptr<rep_save, detail::Deleter<rep_save_free>> handle_;
};

}  // namespace replicate
