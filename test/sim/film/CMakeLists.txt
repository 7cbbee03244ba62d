replicate_add_schema(film_test_net SCHEMA pad.fbs)
replicate_add_schema(film_test_aim_net SCHEMA aim.fbs)

# With these tunables, glibc fills new memory with a pattern, so that padding is never zero by chance.
replicate_add_test(film_test SOURCES film_test.cpp optional_input_test.cpp
  LINK film_test_net film_test_aim_net replicate::replicate Boost::headers
  ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.perturb=90:glibc.malloc.tcache_count=0)
target_compile_definitions(film_test PRIVATE FILM_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
