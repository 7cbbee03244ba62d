# ENet ships no CMake package. This defines the target ENet::ENet; set ENet_ROOT to search another prefix.
include(${CMAKE_CURRENT_LIST_DIR}/ReplicateFindLibrary.cmake)

# A fork that is one header has no protocol.h.
find_path(ENet_INCLUDE_DIR enet/protocol.h)
if(ENet_INCLUDE_DIR)
  file(STRINGS ${ENet_INCLUDE_DIR}/enet/enet.h ENet_VERSION REGEX "^#define ENET_VERSION_(MAJOR|MINOR|PATCH) ")
  list(TRANSFORM ENet_VERSION REPLACE "[^0-9]" "")
  list(JOIN ENet_VERSION "." ENet_VERSION)
endif()

if(WIN32)
  set(ENet_SYSTEM_LIBRARIES ws2_32 winmm)
endif()
set(ENet_VERSION_PROGRAM [[
#include <enet/enet.h>
#include <stdio.h>
int main(void) {
  const ENetVersion version = enet_linked_version();
  printf("%u.%u.%u", version >> 16, version >> 8 & 255, version & 255);
  return 0;
}
]])
replicate_find_library(ENet enet enet64)
mark_as_advanced(ENet_INCLUDE_DIR ENet_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ENet REQUIRED_VARS ENet_LIBRARY ENet_INCLUDE_DIR ENet_VERSIONS_MATCH
  VERSION_VAR ENet_VERSION REASON_FAILURE_MESSAGE "${ENet_MISMATCH}")

if(ENet_FOUND AND NOT TARGET ENet::ENet)
  add_library(ENet::ENet UNKNOWN IMPORTED)
  set_target_properties(ENet::ENet PROPERTIES
    IMPORTED_LOCATION ${ENet_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${ENet_INCLUDE_DIR})
  if(WIN32)
    target_link_libraries(ENet::ENet INTERFACE ${ENet_SYSTEM_LIBRARIES})
    # ENet's header brings in windows.h.
    target_compile_definitions(ENet::ENet INTERFACE NOMINMAX)
  endif()
endif()
