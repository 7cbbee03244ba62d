# The game that the tests of the JavaScript client play. `./dev platforms web` runs them.
replicate_add_schema(yard_net SCHEMA yard.fbs)
replicate_add_module(yard_game yard_game.cpp)
target_link_libraries(yard_game PRIVATE yard_net)
set_target_properties(yard_game PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
