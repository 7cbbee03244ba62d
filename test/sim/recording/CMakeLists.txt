replicate_add_schema(recording_test_net SCHEMA village.fbs)

replicate_add_test(recording_test
  SOURCES clip_test.cpp feed_test.cpp file_test.cpp playback_test.cpp seek_test.cpp village.cpp
  LINK recording_test_net replicate::replicate)
target_compile_definitions(recording_test PRIVATE RECORDING_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
# Compiled alone, each file would spend most of its time on the same headers.
set_target_properties(recording_test PROPERTIES UNITY_BUILD ON)
