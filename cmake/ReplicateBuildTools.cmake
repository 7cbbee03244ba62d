# Finds the two programs that a build runs, flatc and our generator. When cross-compiling, they must be the build
# machine's, while everything that is linked is the target's.

include(${CMAKE_CURRENT_LIST_DIR}/ReplicateFindBuildTool.cmake)

# Sets `flatc_target` to the target of a flatc that runs on this machine.
function(replicate_find_flatc)
  if(TARGET flatbuffers::flatc AND NOT CMAKE_CROSSCOMPILING AND NOT REPLICATE_FLATC)
    set(flatc_target flatbuffers::flatc PARENT_SCOPE)
    return()
  endif()
  # The code that flatc writes compiles only with headers of the same version.
  get_target_property(folders ${flatbuffers_library} INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<\\$<CONFIG:[A-Za-z]+>:([^>]*)>" "\\1" folders "${folders}")
  find_file(base_header flatbuffers/base.h PATHS ${folders} NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(version "")
  if(base_header)
    file(STRINGS ${base_header} version REGEX "^#define FLATBUFFERS_VERSION_(MAJOR|MINOR|REVISION) ")
    list(TRANSFORM version REPLACE "[^0-9]" "")
    list(JOIN version "." version)
  endif()
  replicate_find_build_tool(REPLICATE_FLATC flatc "${version}")
  if(NOT REPLICATE_FLATC)
    message(FATAL_ERROR "No flatc ${version} was found that runs on this machine. It must be of the same version as "
                        "the FlatBuffers that is linked. Put one on the PATH, or set REPLICATE_FLATC to its path.")
  endif()
  add_executable(replicate_flatc IMPORTED)
  set_target_properties(replicate_flatc PROPERTIES IMPORTED_LOCATION ${REPLICATE_FLATC})
  set(flatc_target replicate_flatc PARENT_SCOPE)
endfunction()

# Defines replicate::gen. When cross-compiling, that is a second build of the generator from this same source, made
# with the build machine's own compiler and libraries.
function(replicate_define_generator)
  if(NOT CMAKE_CROSSCOMPILING AND NOT REPLICATE_GENERATOR)
    add_executable(replicate::gen ALIAS replicate-gen)
    return()
  endif()
  add_executable(replicate::gen IMPORTED GLOBAL)
  if(REPLICATE_GENERATOR)
    set_target_properties(replicate::gen PROPERTIES IMPORTED_LOCATION ${REPLICATE_GENERATOR})
    return()
  endif()

  set(folder ${PROJECT_BINARY_DIR}/build-machine)
  if(CMAKE_HOST_WIN32)
    set(program ${folder}/bin/replicate-gen.exe)
  else()
    set(program ${folder}/bin/replicate-gen)
  endif()
  # Some cross environments choose their compiler with these variables.
  set(variables CC CXX CFLAGS CXXFLAGS LDFLAGS SDKROOT CMAKE_TOOLCHAIN_FILE)
  list(TRANSFORM variables PREPEND --unset=)
  set(cmake ${CMAKE_COMMAND} -E env ${variables} ${CMAKE_COMMAND})
  list(JOIN CMAKE_CXX_COMPILER_LAUNCHER | launcher)
  include(ExternalProject)
  ExternalProject_Add(replicate_build_machine_generator
    SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${folder} PREFIX ${folder}-steps
    LIST_SEPARATOR |
    CONFIGURE_COMMAND ${cmake} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR}
      -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${folder}/bin
      -DREPLICATE_WERROR=${REPLICATE_WERROR} -DREPLICATE_ENET=OFF -DREPLICATE_BUILD_PROGRAMS=OFF
      -DREPLICATE_BUILD_TESTS=OFF -DREPLICATE_INSTALL=OFF
    BUILD_COMMAND ${cmake} --build <BINARY_DIR> --config Release --target replicate-gen
    BUILD_ALWAYS ON BUILD_BYPRODUCTS ${program}
    INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
  set_target_properties(replicate::gen PROPERTIES IMPORTED_LOCATION ${program})
  add_dependencies(replicate::gen replicate_build_machine_generator)
endfunction()
