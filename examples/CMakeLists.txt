# Cubes is also what the programs run when they are given no game.
add_subdirectory(cubes)
if(NOT REPLICATE_BUILD_EXAMPLES)
  return()
endif()

add_subdirectory(arena)
add_subdirectory(cubes/window)
if(UNIX)
  add_subdirectory(lockstep)
endif()
add_subdirectory(minimal)
add_subdirectory(survival)
add_subdirectory(web)
