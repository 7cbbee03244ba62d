# libsodium ships no CMake package. This defines the target Sodium::Sodium; set Sodium_ROOT to search another prefix.
include(${CMAKE_CURRENT_LIST_DIR}/ReplicateFindLibrary.cmake)

find_path(Sodium_INCLUDE_DIR sodium.h)
if(Sodium_INCLUDE_DIR)
  file(STRINGS ${Sodium_INCLUDE_DIR}/sodium/version.h Sodium_VERSION REGEX "^#define SODIUM_VERSION_STRING ")
  string(REGEX MATCH "[0-9.]+" Sodium_VERSION "${Sodium_VERSION}")
endif()

set(Sodium_VERSION_PROGRAM [[
#include <sodium/version.h>
#include <stdio.h>
int main(void) { return fputs(sodium_version_string(), stdout) < 0; }
]])
replicate_find_library(Sodium sodium libsodium)
mark_as_advanced(Sodium_INCLUDE_DIR Sodium_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Sodium REQUIRED_VARS Sodium_LIBRARY Sodium_INCLUDE_DIR Sodium_VERSIONS_MATCH
  VERSION_VAR Sodium_VERSION REASON_FAILURE_MESSAGE "${Sodium_MISMATCH}")

if(Sodium_FOUND AND NOT TARGET Sodium::Sodium)
  add_library(Sodium::Sodium UNKNOWN IMPORTED)
  set_target_properties(Sodium::Sodium PROPERTIES
    IMPORTED_LOCATION ${Sodium_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Sodium_INCLUDE_DIR})
endif()
