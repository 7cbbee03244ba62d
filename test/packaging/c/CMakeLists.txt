# examples/c is a project of its own, built against the installed package with this project's tools.
add_test(NAME c_example.build COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/examples/c ${CMAKE_CURRENT_BINARY_DIR}/example
  --build-generator ${CMAKE_GENERATOR} --build-makeprogram ${CMAKE_MAKE_PROGRAM}
  --build-options --no-warn-unused-cli "-DCMAKE_PREFIX_PATH=${installed_prefix};${CMAKE_PREFIX_PATH}"
    -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -Wall -Wextra -pedantic -Werror"
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
set_tests_properties(c_example.build PROPERTIES
  FIXTURES_REQUIRED installed FIXTURES_SETUP c_example LABELS long TIMEOUT 300)

replicate_add_python_tests(c_example PER FILE LABELS long FIXTURES installed c_example
  ENVIRONMENT REPLICATE_BIN=${installed_prefix}/bin REPLICATE_C_EXAMPLE=${CMAKE_CURRENT_BINARY_DIR}/example/cubes-c)
