# Clients of the first release have only cubes.fbs.
replicate_add_schema(cubes_net SCHEMA cubes.fbs kill_cam.fbs ACCEPTS cubes.fbs)

# The rules that host and client share. A client needs them to build the level, predict its player and aim.
add_library(cubes_rules STATIC level.cpp movement.cpp terrain.cpp things.cpp weapon.cpp)
replicate_compile_together(cubes_rules .)
target_include_directories(cubes_rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cubes_rules PUBLIC cubes_net)
if(NOT MSVC)
  # Fused multiply-adds would move a player differently from one processor to the next.
  target_compile_options(cubes_rules PRIVATE -ffp-contract=off)
endif()

# The host's side, for the module and for a listen server.
add_library(cubes_host STATIC combat.cpp game.cpp kill_cam_sender.cpp level_editor.cpp spectator_host.cpp)
replicate_compile_together(cubes_host .)
target_link_libraries(cubes_host PUBLIC cubes_rules)

set_target_properties(cubes_rules cubes_host PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

replicate_add_module(cubes_game module.cpp)
target_link_libraries(cubes_game PRIVATE cubes_host)
