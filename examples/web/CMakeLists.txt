replicate_add_schema(comets_net SCHEMA comets.fbs)

replicate_add_module(comets_game game.cpp module.cpp)
target_link_libraries(comets_game PRIVATE comets_net)

add_executable(comets-bots bots.cpp)
target_link_libraries(comets-bots PRIVATE comets_net replicate_cli replicate::replicate)

# The schema for the page, and its types.
add_custom_command(OUTPUT comets.net.js comets.net.d.ts
  COMMAND replicate::gen ${CMAKE_CURRENT_SOURCE_DIR}/comets.fbs --typescript -o .
  DEPENDS replicate::gen comets.fbs VERBATIM)
add_custom_target(comets_page ALL DEPENDS comets.net.js)
