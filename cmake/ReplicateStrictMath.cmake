# Replicate's own code needs IEEE arithmetic: it must see the NaN that a client sends, and round a value for the wire as
# every other build does. The options here undo the -ffast-math, -Ofast or /fp:fast of a game that builds Replicate as a
# part of itself. The game's own targets keep their options.
add_library(replicate_strict_math INTERFACE)
if(MSVC)
  set(strict_math "/fp:precise")
else()
  set(strict_math "-ffp-contract=off -fno-fast-math")  # In this order, or Clang 14 warns.
endif()
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT MSVC)
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(__i386__ cstddef REPLICATE_X86_32)
  if(REPLICATE_X86_32)
    # The x87 unit, which is the default there, keeps extra precision between operations.
    string(APPEND strict_math " -msse2 -mfpmath=sse")
  endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # At link time GCC could inline our code into a game's function, and fuse its multiply-adds there. Clang keeps such
  # options with each instruction.
  string(APPEND strict_math " -fno-lto")
endif()
# As one group, since CMake drops an option that has already appeared.
target_compile_options(replicate_strict_math INTERFACE "SHELL:${strict_math}")

# Applies to each target that has been made in `folder` or below it. The options come from the target's last library,
# because that puts them after all of the game's, even those from its link_libraries().
function(replicate_use_strict_math folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES replicate_strict_math)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    replicate_use_strict_math(${below})
  endforeach()
endfunction()
