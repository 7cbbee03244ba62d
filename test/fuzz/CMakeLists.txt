replicate_add_schema(fuzz_net SCHEMA fuzz.fbs NAMESPACE fuzz::net)

set(layers replicate_recording replicate_ring replicate_host replicate_client replicate_storage replicate_auth replicate_link
  replicate_codec replicate_schema replicate_base)

# The programs' parsers are compiled again, so that the programs need not be built or instrumented.
set(parsers cli/config_file.cpp cli/log.cpp cli/secret_file.cpp cli/system_posix.cpp cli/text.cpp
  server/http/exchange.cpp server/http/guard.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(fuzz_parsers OBJECT ${parsers})
target_include_directories(fuzz_parsers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_parsers PRIVATE replicate::headers Boost::headers fmt::fmt Sodium::Sodium)
set_target_properties(fuzz_parsers PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)

add_library(fuzz_targets STATIC
  arena.cpp client_game.cpp film_target.cpp game_targets.cpp host_game.cpp nested_parsers.cpp programs_target.cpp
  recording_target.cpp ring_game.cpp ring_target.cpp save_target.cpp schema_target.cpp script.cpp scripted_network.cpp
  secret_parsers.cpp secure_target.cpp seeded_random.cpp signed_tokens.cpp state_target.cpp target.cpp text_target.cpp
  validity.cpp)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/test)
target_include_directories(fuzz_targets SYSTEM PRIVATE $<TARGET_PROPERTY:replicate_host,BINARY_DIR>)
target_compile_definitions(fuzz_targets PUBLIC FUZZ_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PRIVATE fuzz_net fuzz_parsers ${layers} ENet::ENet Sodium::Sodium)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(names host client state ring secure text schema film save recording programs)
if(TARGET replicate::web)
  list(APPEND names websocket webtransport)
  list(APPEND layers replicate_web_parts)
  target_sources(fuzz_targets PRIVATE websocket_target.cpp webtransport_target.cpp)
  target_compile_definitions(fuzz_targets PRIVATE FUZZ_WEB)
  target_link_libraries(fuzz_targets PRIVATE replicate_web_parts)
endif()

add_executable(fuzz_replay replay.cpp)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
set_target_properties(fuzz_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
foreach(target IN LISTS names)
  add_test(NAME Fuzz.${target}_passes_its_seeds_and_past_findings COMMAND fuzz_replay ${target})
  set_tests_properties(Fuzz.${target}_passes_its_seeds_and_past_findings PROPERTIES TIMEOUT 120)
endforeach()

# Compiled in every build, so that the linter sees it.
add_library(fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)

if(REPLICATE_FUZZ)
  foreach(layer IN LISTS layers ITEMS fuzz_parsers)
    target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(replicate-fuzz)
  target_link_libraries(replicate-fuzz PRIVATE fuzz_entry)
  target_link_options(replicate-fuzz PRIVATE -fsanitize=fuzzer)
elseif(NOT MSVC)
  target_compile_options(fuzz_parsers PRIVATE -O0)
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()
