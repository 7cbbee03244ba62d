add_executable(replicate-client
  bot.cpp compare.cpp json_text.cpp main.cpp options.cpp random_value.cpp run.cpp schema_index.cpp session.cpp
  surroundings.cpp totals.cpp watcher.cpp)
target_link_libraries(replicate-client PRIVATE replicate_cli replicate_boost_json replicate::replicate cubes_net)
