cmake_minimum_required(VERSION 3.25)
project(replicate VERSION 1.0.0 DESCRIPTION "Replication middleware for multiplayer games" LANGUAGES C CXX)

# CMake gives our version to an enclosing project that has none of its own.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ${CMAKE_PROJECT_NAME}_VERSION)
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

set(tests_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(tests_by_default ON)
endif()
# A browser has no sockets and no shared libraries.
set(native ON)
set(programs_by_default ${PROJECT_IS_TOP_LEVEL})
if(EMSCRIPTEN)
  set(native OFF)
  set(programs_by_default OFF)
endif()
option(REPLICATE_BUILD_PROGRAMS "Build the server and the client tool" ${programs_by_default})
option(REPLICATE_BUILD_EXAMPLES "Build the examples too. Needs the programs" ${programs_by_default})
option(REPLICATE_BUILD_TESTS "Build the tests and benchmarks" ${tests_by_default})
option(REPLICATE_ENET "Build the UDP transport, which needs ENet. Turn it off if the game brings its own" ${native})
option(REPLICATE_WEB "Build replicate::web, for WebTransport and WebSocket, if it can be" ${PROJECT_IS_TOP_LEVEL})
option(REPLICATE_INSTALL "Add the rules to install" ${PROJECT_IS_TOP_LEVEL})
option(REPLICATE_WERROR "Treat warnings as errors" OFF)
option(REPLICATE_FUZZ "Instrument the library for libFuzzer, and build the fuzzers. Needs Clang and a sanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build libreplicate as a shared library" ${native})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if((PROJECT_IS_TOP_LEVEL OR REPLICATE_WERROR) AND NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      $<$<BOOL:${REPLICATE_WERROR}>:-Werror>)
endif()

if(MSVC)
  # The sources are UTF-8, and FlatBuffers chooses its functions by __cplusplus.
  add_compile_options(/utf-8 /bigobj $<$<COMPILE_LANGUAGE:CXX>:/Zc:__cplusplus> $<$<COMPILE_LANGUAGE:CXX>:/EHsc>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS NOMINMAX)
elseif(MINGW)
  # Without optimisation, a large translation unit has more sections than an ordinary Windows object file can hold. The
  # same goes for /bigobj above.
  add_compile_options(-Wa,-mbig-obj)
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4)
  # A recording may pass 2 GiB.
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Boost 1.81 REQUIRED)
if(REPLICATE_ENET)
  find_package(ENet 1.3.17 REQUIRED)
endif()
find_package(FlatBuffers REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Sodium 1.0.18 REQUIRED)
find_package(Threads REQUIRED)

# Debian's static FlatBuffers is not position-independent. Some other packagings have nothing else.
set(flatbuffers_library flatbuffers::flatbuffers)
if(TARGET flatbuffers::flatbuffers_shared)
  set(flatbuffers_library flatbuffers::flatbuffers_shared)
endif()

include(ReplicateBuildTools)
replicate_find_flatc()

# Newer versions of fmt declare fmt::format in <fmt/core.h> only on request. In older ones that header is the light one.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

# Its cache entries would also change where an enclosing project installs.
if(REPLICATE_INSTALL)
  include(GNUInstallDirs)
endif()

set(replicate_SCHEMA_DIR ${PROJECT_SOURCE_DIR}/schemas CACHE INTERNAL "The folder of replicate.fbs and protocol.fbs")
include(ReplicateModule)
include(ReplicateUnity)
add_subdirectory(libreplicate)
if(REPLICATE_WEB)
  add_subdirectory(libreplicate/web)
endif()
if(EMSCRIPTEN AND REPLICATE_WEB AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(libreplicate/bindings/js)
endif()

if(REPLICATE_BUILD_PROGRAMS)
  add_subdirectory(cli)
  add_subdirectory(server)
  add_subdirectory(client)
  add_executable(replicate::client ALIAS replicate-client)
  # Cubes is the server's default game. A project that only runs its own module has no use for it.
  if(PROJECT_IS_TOP_LEVEL OR REPLICATE_INSTALL OR REPLICATE_BUILD_EXAMPLES)
    add_subdirectory(examples)
    # On Windows it is the module that depends on a static server, whose exports it links.
    if(BUILD_SHARED_LIBS OR NOT WIN32)
      add_dependencies(replicate-server cubes_game)
    endif()
  else()
    add_subdirectory(examples EXCLUDE_FROM_ALL)
  endif()
endif()

include(ReplicateStrictMath)
replicate_use_strict_math(${PROJECT_SOURCE_DIR})

if(REPLICATE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(REPLICATE_INSTALL)
  include(ReplicateInstall)
  if(PROJECT_IS_TOP_LEVEL)
    include(ReplicatePackage)
  endif()
endif()
