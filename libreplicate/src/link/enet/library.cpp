#include "link/enet/library.h"

#include <cerrno>

#include <fmt/core.h>

#ifdef REPLICATE_ENET_FILE
#include <dlfcn.h>
#include <link.h>
#endif

#ifdef REPLICATE_ENET_RENAMED
#define REPLICATE_ENET_DECLARE(name) extern "C" decltype(enet_##name) replicate_enet_##name;
REPLICATE_ENET_FUNCTIONS(REPLICATE_ENET_DECLARE)
#endif

namespace replicate::impl {
namespace {

#ifdef REPLICATE_ENET_FILE

#define REPLICATE_ENET_NAME(name) "enet_" #name,
constexpr const char* kNames[] = {REPLICATE_ENET_FUNCTIONS(REPLICATE_ENET_NAME)};

// Whether the program has another ENet that takes precedence. ENet calls its own functions by name too, so the dynamic
// linker will have bound those calls to the other ENet.
bool is_overridden(void* library) {
  for (const char* name : kNames) {
    const void* first = dlsym(RTLD_DEFAULT, name);
    if (first != nullptr && first != dlsym(library, name)) return true;
  }
  return false;
}

// Loads the same file again, in a namespace of the dynamic linker that holds nothing of the game.
Error load_private_copy([[maybe_unused]] void*& library) {
  constexpr const char* kCause = "the program has another ENet, whose functions replace those of " REPLICATE_ENET_FILE;
#ifdef LM_ID_NEWLM
  const link_map* loaded = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, &loaded);
  library = dlmopen(LM_ID_NEWLM, loaded->l_name, RTLD_NOW);
  if (library != nullptr) return {};
  return {REP_SYSTEM, fmt::format("{}, and a private copy cannot be loaded: {}", kCause, dlerror())};
#else
  return {REP_SYSTEM, fmt::format("{}; hide that ENet's symbols, or build Replicate with a static ENet", kCause)};
#endif
}

Error bind(EnetLibrary& table) {
  void* library = dlopen(REPLICATE_ENET_FILE, RTLD_NOW | RTLD_LOCAL);
#ifdef REPLICATE_ENET_FOLDER
  if (library == nullptr) library = dlopen(REPLICATE_ENET_FOLDER "/" REPLICATE_ENET_FILE, RTLD_NOW | RTLD_LOCAL);
#endif
  if (library == nullptr) return {REP_SYSTEM, fmt::format("ENet cannot be loaded: {}", dlerror())};
  if (is_overridden(library)) {
    if (Error error = load_private_copy(library)) return error;
  }
  for (const char* name : kNames) {
    if (dlsym(library, name) != nullptr) continue;
    return {REP_SYSTEM, fmt::format("{} has no {}, so it is a fork of ENet or too old", REPLICATE_ENET_FILE, name)};
  }
#define REPLICATE_ENET_BIND(name) table.name = reinterpret_cast<decltype(table.name)>(dlsym(library, "enet_" #name));
  REPLICATE_ENET_FUNCTIONS(REPLICATE_ENET_BIND)
  if (void* location = dlsym(library, "__errno_location")) table.error_number = reinterpret_cast<int* (*)()>(location);
  return {};
}

#else

Error bind(EnetLibrary& table) {
#ifdef REPLICATE_ENET_RENAMED
#define REPLICATE_ENET_BIND(name) table.name = replicate_enet_##name;
#else
#define REPLICATE_ENET_BIND(name) table.name = enet_##name;
#endif
  REPLICATE_ENET_FUNCTIONS(REPLICATE_ENET_BIND)
  return {};
}

#endif

// The members of ENet's structs that we use lie in the same places in 1.3.17 and later. Forks count from 2.
Error check_version(ENetVersion version) {
  if (version >= ENET_VERSION_CREATE(1, 3, 17) && version < ENET_VERSION_CREATE(1, 4, 0)) return {};
  return {REP_SYSTEM, fmt::format("the program's ENet is version {}.{}.{}, and Replicate needs 1.3.17 or a later 1.3; "
                                  "if the game links a fork of ENet, that has taken the place of Replicate's",
                                  ENET_VERSION_GET_MAJOR(version), ENET_VERSION_GET_MINOR(version),
                                  ENET_VERSION_GET_PATCH(version))};
}

EnetLibrary load() {
  EnetLibrary table;
  table.error_number = [] { return &errno; };
  table.failure = bind(table);
  if (!table.failure) table.failure = check_version(table.linked_version());
  return table;
}

}  // namespace

const EnetLibrary& enet() {
  // Never destroyed, since a client in a static variable may use it after main has returned.
  static const auto* const library = new EnetLibrary(load());
  return *library;
}

}  // namespace replicate::impl
