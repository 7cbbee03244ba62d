# The other projects are built with this one's tools, and find what it found.
set(environment
  "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "CFLAGS=${CMAKE_C_FLAGS}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
  "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
  "CONSUMER_PREFIX_PATH=$<JOIN:${CMAKE_PREFIX_PATH},:>"
  CONSUMER_CMAKE=${CMAKE_COMMAND} CONSUMER_FLATC=$<TARGET_FILE:${flatc_target}>
  "CONSUMER_FLATBUFFERS_INCLUDE=$<JOIN:$<TARGET_PROPERTY:${flatbuffers_library},INTERFACE_INCLUDE_DIRECTORIES>,:>"
  CONSUMER_BUILD=${PROJECT_BINARY_DIR} CONSUMER_INSTALLED=${installed_prefix})

replicate_add_python_tests(consumer PER FILE LABELS long TIMEOUT 600 ENVIRONMENT ${environment})
set_tests_properties(consumer.installed PROPERTIES FIXTURES_REQUIRED installed)
set_tests_properties(consumer.source PROPERTIES LABELS "long;subproject" PROCESSORS 2 TIMEOUT 1800)

add_subdirectory(fork)
