# The bots are a library of their own, so that a benchmark can run them on virtual time.
add_library(replicate_bots STATIC bot.cpp random_value.cpp schema_index.cpp surroundings.cpp)
replicate_compile_together(replicate_bots .)
target_include_directories(replicate_bots PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(replicate_bots PUBLIC replicate::replicate)

add_executable(replicate-client
  compare.cpp json_text.cpp main.cpp options.cpp play.cpp run.cpp session.cpp totals.cpp watcher.cpp)
target_link_libraries(replicate-client PRIVATE
  replicate_bots replicate_cli replicate_cli_endpoints replicate_boost_json replicate::replicate cubes_net)
