# Finds a C library that ships no CMake package, and makes sure that its headers and its file are of one version. A
# machine with two copies would otherwise pair them by chance, since CMake searches for each apart.
include_guard()

# Sets `result` to the version that the library file reports. It is empty where no program can be built and run.
function(replicate_linked_version result package library)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING OR NOT ${package}_INCLUDE_DIR OR NOT EXISTS "${library}")
    return()
  endif()
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(source version.cpp)
  if("C" IN_LIST languages)
    set(source version.c)
  endif()
  try_run(status built SOURCE_FROM_VAR ${source} ${package}_VERSION_PROGRAM NO_CACHE
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${${package}_INCLUDE_DIR}"
    LINK_LIBRARIES ${library} ${${package}_SYSTEM_LIBRARIES} RUN_OUTPUT_STDOUT_VARIABLE version)
  if(built AND status EQUAL 0)
    set(${result} "${version}" PARENT_SCOPE)
  endif()
endfunction()

function(replicate_is_of_headers_version result library)
  replicate_linked_version(version ${package} ${library})
  if(version AND NOT version VERSION_EQUAL ${package}_VERSION)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# replicate_find_library(PACKAGE NAME...)
#
# Takes PACKAGE_INCLUDE_DIR, the headers' PACKAGE_VERSION, and PACKAGE_VERSION_PROGRAM, which is C that prints the
# library's version. Caches PACKAGE_LIBRARY. Sets PACKAGE_VERSIONS_MATCH, or else PACKAGE_MISMATCH to a message.
function(replicate_find_library package)
  set(variable ${package}_LIBRARY)
  if(NOT ${variable} AND ${package}_INCLUDE_DIR)
    # Beside the headers first. ENet's own CMake installs to lib/static.
    cmake_path(SET prefix NORMALIZE "${${package}_INCLUDE_DIR}/..")
    find_library(${variable} NAMES ${ARGN} PATHS ${prefix} NO_DEFAULT_PATH VALIDATOR replicate_is_of_headers_version
      PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib lib/static)
    find_library(${variable} NAMES ${ARGN} PATH_SUFFIXES static VALIDATOR replicate_is_of_headers_version)
  endif()
  # One of another version, if there is no better, so that the message can name it.
  find_library(${variable} NAMES ${ARGN} PATH_SUFFIXES static)

  replicate_linked_version(version ${package} "${${variable}}")
  set(match TRUE)
  set(message "")
  if(version AND NOT version VERSION_EQUAL ${package}_VERSION)
    set(match FALSE)
    string(CONCAT message "the headers in ${${package}_INCLUDE_DIR} are of version ${${package}_VERSION}, but "
      "${${variable}} is of ${version}. Set ${package}_INCLUDE_DIR and ${variable} to those of one copy.")
  endif()
  set(${package}_VERSIONS_MATCH ${match} PARENT_SCOPE)
  set(${package}_MISMATCH "${message}" PARENT_SCOPE)
endfunction()
