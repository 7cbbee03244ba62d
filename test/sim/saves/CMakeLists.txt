replicate_add_schema(saves_net SCHEMA saves.fbs)

replicate_add_test(saves_test
  SOURCES carry_on_test.cpp files_test.cpp match.cpp sample.cpp schemas_test.cpp users_test.cpp world_test.cpp
  LINK saves_net replicate::replicate)
target_compile_definitions(saves_test PRIVATE SAVES_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
# Compiled alone, each file would spend most of its time on the same headers and templates.
set_target_properties(saves_test PROPERTIES UNITY_BUILD ON)
