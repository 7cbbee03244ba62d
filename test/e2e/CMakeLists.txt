find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Debian's Python packages are for its own interpreter, which need not be the first on the path.
function(has_noise_modules result python)
  execute_process(COMMAND ${python} -c "import dissononce, enet" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python_for_encryption python3 VALIDATOR has_noise_modules NO_CACHE)

set(topics command_lines config encryption examples lockstep replication tokens)

replicate_add_module(puppet_game puppet_game.cpp)
target_link_libraries(puppet_game PRIVATE values_net)
function(has_yaml_module result python)
  execute_process(COMMAND ${python} -c "import yaml" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python_for_deploy python3 VALIDATOR has_yaml_module NO_CACHE)
list(APPEND topics agones deploy)

function(has_client_modules result python)
  execute_process(COMMAND ${python} -c "import dissononce, enet, flatbuffers"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python_for_python python3 VALIDATOR has_client_modules NO_CACHE)
list(APPEND topics python)

list(APPEND topics http metrics)
if(TARGET cubes)
  list(APPEND topics window)
endif()

# One CTest test for each test method, so that they run side by side and fail by name.
foreach(topic IN LISTS topics)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} methods REGEX "^    def test_")
  list(TRANSFORM methods REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
  set(python Python3::Interpreter)
  if(python_for_${topic})
    set(python ${python_for_${topic}})
  endif()
  foreach(method IN LISTS methods)
    add_test(NAME e2e.${topic}.${method}
      COMMAND ${python} -B -m unittest test_${topic} -k "*.test_${method}"
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(e2e.${topic}.${method} PROPERTIES
      ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server> TIMEOUT 300 FAIL_REGULAR_EXPRESSION "Ran 0 tests")
    set_property(TEST e2e.${topic}.${method} APPEND PROPERTY ENVIRONMENT
      REPLICATE_TEST_MODULES=$<TARGET_FILE_DIR:referee>)
    set_property(TEST e2e.${topic}.${method} PROPERTY SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
  endforeach()
endforeach()
