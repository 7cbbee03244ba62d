# Box2D 3 has another API altogether.
find_package(box2d 2.4.1...<3 QUIET CONFIG)
if(NOT TARGET box2d::box2d)
  message(STATUS "Box2D 2.4 was not found, so the arena example is left out")
  return()
endif()

replicate_add_schema(arena_net SCHEMA arena.fbs)

# The host's side and the client's, with the rules that they share.
add_library(arena_core STATIC bot.cpp game.cpp layout.cpp physics.cpp player.cpp riding.cpp)
target_include_directories(arena_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(arena_core PUBLIC arena_net PRIVATE box2d::box2d)
set_target_properties(arena_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

replicate_add_module(arena_game module.cpp)
target_link_libraries(arena_game PRIVATE arena_core)

add_executable(arena main.cpp options.cpp session.cpp)
target_link_libraries(arena PRIVATE arena_core replicate_cli replicate::replicate)

find_package(SDL2 QUIET CONFIG)
if(TARGET SDL2::SDL2)
  target_sources(arena PRIVATE picture.cpp window.cpp)
  target_link_libraries(arena PRIVATE SDL2::SDL2)
else()
  message(STATUS "SDL2 was not found, so the arena program has no window")
  target_sources(arena PRIVATE no_window.cpp)
endif()
