replicate_add_schema(bench_growth_net SCHEMA growth.fbs)

add_executable(replicate-bench-growth
  main.cpp maps.cpp match.cpp measurement.cpp report.cpp
  connections.cpp crowds.cpp inspection.cpp messages.cpp objects.cpp prediction.cpp relations.cpp types.cpp
  vectors.cpp viewpoints.cpp visibility.cpp)
target_link_libraries(replicate-bench-growth PRIVATE bench_common bench_growth_net)
# The rows spend their time in the library, so compiling them quickly matters more than how fast they run.
target_compile_options(replicate-bench-growth PRIVATE $<$<CONFIG:Release>:-O1>)

# This checks that each row does its job, not the time.
add_test(NAME Bench.growth_rows_do_their_jobs COMMAND replicate-bench-growth --check)
