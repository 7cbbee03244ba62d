// The functions of c/save.h.
#include <replicate/c/save.h>

#include "host/host.h"
#include "host/saves/capture.h"
#include "host/saves/records.h"
#include "host/saves/restore.h"
#include "host/saves/save_file.h"

using namespace replicate::impl;

struct rep_save {
  SaveContents contents;
  std::shared_ptr<const Schema> schema;  // A schema never changes, so any thread may read it.
  Buffer file = {};                      // Empty until rep_save_bytes is called.
};

namespace {

template <class Source>
Error load_world(rep_host& host, const Source& source) {
  rep_world& world = host.world;
  if (world.loaded || world.stats.ticks != 0 || world.store.capacity() != 0 || world.connections.last_id() != 0 ||
      !world.observers.empty()) {
    return invalid("a save can only be loaded into a new host, before its first step, object, client or recorder");
  }
  DecodedSave save;
  if (Error error = save.load(source, *world.schema)) return error;
  for (const std::string& warning : save.plan.warnings) world.settings.log.warn("in loading the save, " + warning);
  restore(save, world);
  host.restart_sends();
  return {};
}

std::string path_from(const char* path) {
  if (path == nullptr) fatal("the path of a save is null");
  return path;
}

}  // namespace

rep_save* rep_world_save(const rep_world* world) noexcept { return new rep_save{capture(*world), world->schema}; }

void rep_save_free(rep_save* save) noexcept { delete save; }

rep_error* rep_save_write(const rep_save* save, const char* path) noexcept {
  return release(write_save_file(save->contents, *save->schema, path_from(path)));
}

rep_list rep_save_bytes(rep_save* save) noexcept {
  if (save->file.empty()) {
    RecordFile file(kSaveFormat);
    file.create(save->file);
    write_records(save->contents, file);
    fatal_if(file.flush());
  }
  return {save->file.data(), save->file.size()};
}

rep_error* rep_host_load(rep_host* host, const char* path) noexcept {
  return release(load_world(*host, path_from(path)));
}

rep_error* rep_host_load_bytes(rep_host* host, const void* bytes, size_t size) noexcept {
  return release(load_world(*host, Bytes(static_cast<const std::uint8_t*>(bytes), size)));
}

bool rep_world_loaded(const rep_world* world) noexcept { return world->loaded; }

void rep_world_set_save_data(rep_world* world, const void* bytes, size_t size) noexcept {
  world->save_data = Buffer(offset_by(bytes, 0), offset_by(bytes, size));
}

rep_list rep_world_save_data(const rep_world* world) noexcept {
  return {world->save_data.data(), world->save_data.size()};
}

bool rep_world_set_user(rep_world* world, rep_connection connection, rep_text key) noexcept {
  Connection* found = world->connections.find(connection);
  if (found == nullptr || key.size > REP_MAX_USER_SIZE) return false;
  world->users.set_user(*found, std::string(std::string_view(key.data, key.size)));
  return true;
}

rep_text rep_world_object_user(const rep_world* world, rep_id id) noexcept {
  const Index object = world->store.find(id);
  const std::string_view user = object != kNoIndex ? world->users.user_of(object) : "";
  return user.empty() ? rep_text{"", 0} : rep_text{user.data(), user.size()};
}
