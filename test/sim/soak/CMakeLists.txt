replicate_add_schema(soak_net SCHEMA soak.fbs)

add_executable(replicate-soak game.cpp heap.cpp main.cpp player.cpp ../../support/memory_transport.cpp)
target_include_directories(replicate-soak PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(replicate-soak PRIVATE soak_net replicate_cli replicate::replicate)

add_test(NAME Soak.a_short_run_loses_and_repeats_nothing COMMAND replicate-soak --hours 0.25 --clients 8)
