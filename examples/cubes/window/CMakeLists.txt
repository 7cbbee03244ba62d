# The client's side of the game. It needs no window, so tests can drive it.
add_library(cubes_client STATIC
  cameras.cpp canvas.cpp figures.cpp font.cpp graphs.cpp hud.cpp kill_cam.cpp landscape.cpp pilot.cpp renderer.cpp
  replay.cpp replay_controls.cpp scene.cpp scenery.cpp session.cpp spectator.cpp)
replicate_compile_together(cubes_client .)
target_include_directories(cubes_client PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubes_client PUBLIC cubes_rules replicate::replicate PRIVATE fmt::fmt)

find_package(SDL2 QUIET CONFIG)
if(NOT TARGET SDL2::SDL2)
  message(STATUS "SDL2 was not found, so the cubes program is left out")
  return()
endif()

add_executable(cubes game_screen.cpp launch.cpp main.cpp replay_screen.cpp window.cpp)
target_link_libraries(cubes PRIVATE cubes_client cubes_host replicate_cli replicate::replicate SDL2::SDL2)
