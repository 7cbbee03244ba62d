find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

replicate_find_python(python_for_deploy yaml)
replicate_find_python(python_for_encryption "dissononce, enet")
replicate_find_python(python_for_python "dissononce, enet, flatbuffers")

replicate_add_module(puppet_game puppet_game.cpp)
target_link_libraries(puppet_game PRIVATE values_net)

set(topics agones command_lines config deploy encryption examples http lockstep metrics python replication tokens)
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
