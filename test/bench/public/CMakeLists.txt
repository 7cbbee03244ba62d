find_package(ZLIB)
if(NOT ZLIB_FOUND)
  message(STATUS "Skipping replicate-bench-public, which needs zlib")
  return()
endif()

replicate_add_schema(bench_scenes_net SCHEMA scenes.fbs)
replicate_add_schema(bench_traces_net SCHEMA traces.fbs)

add_executable(replicate-bench-public
  main.cpp catalogue.cpp match.cpp playback.cpp report.cpp
  asteroids.cpp messages.cpp movers.cpp
  csv.cpp trace_file.cpp trace_rows.cpp)
target_link_libraries(replicate-bench-public PRIVATE
  bench_common bench_scenes_net bench_traces_net Boost::headers ZLIB::ZLIB)
# Nothing here is timed, so compiling quickly matters more than how fast it runs.
target_compile_options(replicate-bench-public PRIVATE $<$<CONFIG:Release>:-O1>)

# These check the replicas, the counting and the errors, not the time.
replicate_add_python_tests(Bench PER CLASS LABELS long
  ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-bench-public>)
