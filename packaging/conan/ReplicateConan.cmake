# Conan's find_package(replicate) defines the two libraries, and then includes this file. It adds the rest of what
# Replicate's own package gives: the programs, the functions and the folder of schemas.
cmake_policy(VERSION 3.25)

block(SCOPE_FOR VARIABLES PROPAGATE replicate_SCHEMA_DIR)
  cmake_path(SET prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")
  cmake_path(APPEND prefix share replicate schemas OUTPUT_VARIABLE replicate_SCHEMA_DIR)

  foreach(program gen server client)
    set(file "${prefix}bin/replicate-${program}${CMAKE_EXECUTABLE_SUFFIX}")
    if(EXISTS "${file}" AND NOT TARGET replicate::${program})
      add_executable(replicate::${program} IMPORTED)
      set_target_properties(replicate::${program} PROPERTIES IMPORTED_LOCATION "${file}")
    endif()
  endforeach()

  # On Windows a game module links the DLL, or else the server's exports. See replicate_add_module.
  if(WIN32)
    set_property(TARGET replicate::headers APPEND PROPERTY
      INTERFACE_LINK_LIBRARIES $<TARGET_PROPERTY:REPLICATE_IMPORTS_FROM>)
    file(GLOB server_exports "${prefix}lib/*replicate-server.*")
    if(EXISTS "${prefix}bin/libreplicate.dll")
      set_target_properties(replicate::replicate PROPERTIES REPLICATE_WRAPS_DLL ON)
    elseif(server_exports)
      set_target_properties(replicate::server PROPERTIES ENABLE_EXPORTS ON IMPORTED_IMPLIB "${server_exports}")
    endif()
  endif()

  # When cross-compiling, a tool_requires on Replicate puts the build machine's generator among CMake's programs.
  if(CMAKE_CROSSCOMPILING OR REPLICATE_GENERATOR)
    include("${CMAKE_CURRENT_LIST_DIR}/ReplicateFindBuildTool.cmake")
    replicate_find_build_tool(REPLICATE_GENERATOR replicate-gen "${replicate_VERSION_STRING}" HINTS "${prefix}bin")
    set_target_properties(replicate::gen PROPERTIES IMPORTED_LOCATION "${REPLICATE_GENERATOR}")
  endif()
endblock()

set_property(TARGET replicate::headers PROPERTY INTERFACE_COMPILE_FEATURES $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
include("${CMAKE_CURRENT_LIST_DIR}/ReplicateModule.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ReplicateSchema.cmake")
