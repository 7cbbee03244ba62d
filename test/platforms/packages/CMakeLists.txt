# A game that gets Replicate from a package manager. package_manager.py copies it out of the checkout with its sources.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)

find_package(replicate 1.0 CONFIG REQUIRED)
if(NOT EXISTS ${replicate_SCHEMA_DIR}/replicate.fbs)
  message(FATAL_ERROR "replicate.fbs is not in '${replicate_SCHEMA_DIR}'")
endif()
file(GENERATE OUTPUT generator.txt CONTENT $<TARGET_FILE:replicate::gen>)

replicate_add_schema(game_net SCHEMA minimal.fbs)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE game_net replicate::replicate)

add_executable(c_game main.c)
target_link_libraries(c_game PRIVATE replicate::replicate)

if(TARGET replicate::server)
  replicate_add_module(game_module module.cpp)
  target_link_libraries(game_module PRIVATE game_net)
  add_custom_target(serve
    COMMAND replicate::server --game $<TARGET_FILE:game_module> --listen 127.0.0.1:0 --dump module.jsonl
    COMMAND replicate::server --listen 127.0.0.1:0 --seconds 0.2 --dump cubes.jsonl
    DEPENDS game_module)
endif()
