replicate_add_schema(bench_net SCHEMA bench.fbs)
replicate_add_schema(bench_mixed_net SCHEMA mixed.fbs)

# What the benchmarks and the references share.
add_library(bench_common STATIC manual.cpp meters.cpp scene_options.cpp workload.cpp)
set_source_files_properties(manual.cpp PROPERTIES COMPILE_DEFINITIONS CHECKOUT_ROOT="${PROJECT_SOURCE_DIR}")
target_include_directories(bench_common PUBLIC ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(bench_common PUBLIC replicate_cli replicate::replicate)

add_executable(replicate-bench
  dungeons_game.cpp main.cpp mixed_game.cpp mixed_rules.cpp run.cpp stub_clients.cpp things_game.cpp real_client.cpp)
target_link_libraries(replicate-bench PRIVATE bench_common bench_mixed_net bench_net Threads::Threads)

add_custom_command(OUTPUT plain_generated.h
  COMMAND ${flatc_target} --cpp ${CMAKE_CURRENT_SOURCE_DIR}/plain/plain.fbs
  DEPENDS plain/plain.fbs)
add_executable(bench-plain plain/host.cpp plain/main.cpp plain_generated.h)
target_include_directories(bench-plain SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench-plain PRIVATE bench_common ${flatbuffers_library})

add_executable(replicate-bench-saves saves.cpp)
target_include_directories(replicate-bench-saves PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(replicate-bench-saves PRIVATE bench_net replicate::replicate)

add_executable(bench-trace colyseus/trace.cpp)
target_link_libraries(bench-trace PRIVATE bench_common)

# These check the replicas, not the time.
foreach(scene match royale world crowd mixed dungeons spaces)
  add_test(NAME Bench.${scene}_converges_under_loss COMMAND replicate-bench ${scene} --scale 0.1 --loss 0.2)
endforeach()
add_test(NAME Bench.extra_idle_objects_stay_out_of_view
  COMMAND replicate-bench royale --scale 0.05 --idle 3 --threads 2)
add_test(NAME Bench.recording_is_compared_with_a_client
  COMMAND replicate-bench match --scale 0.1 --record ${CMAKE_CURRENT_BINARY_DIR}/match.rec)
# With fewer than 300 objects, none is ever hurt.
foreach(scene match crowd)
  add_test(NAME Bench.plain_${scene}_converges COMMAND bench-plain ${scene} --scale 0.2)
endforeach()

add_subdirectory(growth)
add_subdirectory(public)
