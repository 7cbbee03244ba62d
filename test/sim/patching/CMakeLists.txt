replicate_add_schema(patching_v1 SCHEMA v1.fbs NAMESPACE v1)
replicate_add_schema(patching_v2 SCHEMA v2.fbs NAMESPACE v2 ACCEPTS v1.fbs)
replicate_add_schema(patching_v3 SCHEMA v3.fbs NAMESPACE v3 ACCEPTS v1.fbs v2.fbs)

replicate_add_test(patching_test
  SOURCES joining_test.cpp match.cpp messages_test.cpp objects_test.cpp prediction_test.cpp rules_test.cpp
  LINK patching_v1 patching_v2 patching_v3 replicate::replicate)
set_target_properties(patching_test PROPERTIES UNITY_BUILD ON)

add_executable(patching_cost cost.cpp)
target_link_libraries(patching_cost PRIVATE patching_v3 replicate::replicate)
set_target_properties(patching_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
