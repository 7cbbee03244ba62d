# The programs that `./dev platforms` builds for each platform, and whose output it compares with this machine's.
replicate_add_schema(transcript_net SCHEMA transcript/transcript.fbs)
add_executable(transcript transcript/game.cpp transcript/main.cpp)
target_link_libraries(transcript PRIVATE transcript_net film_test_net replicate::replicate fmt::fmt)
target_include_directories(transcript PRIVATE ${PROJECT_SOURCE_DIR}/test)
set_target_properties(transcript PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
if(NOT MSVC)
  target_compile_options(transcript PRIVATE -O0 -ffp-contract=off)
endif()

if(MINGW)
  add_subdirectory(headers)
endif()
