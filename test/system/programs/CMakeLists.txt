find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(modules post_office referee)
foreach(name IN LISTS modules)
  replicate_add_module(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE values_net)
endforeach()
foreach(noexcept true false)
  replicate_add_module(unruly_${noexcept} unruly.cpp)
  target_link_libraries(unruly_${noexcept} PRIVATE values_net)
  target_compile_definitions(unruly_${noexcept} PRIVATE NOEXCEPT=${noexcept})
  list(APPEND modules unruly_${noexcept})
endforeach()
foreach(fault FOREIGN FUTURE INCOMPLETE MISTUNED UNBOUND)
  string(TOLOWER faulty_${fault} name)
  replicate_add_module(${name} faulty_module.c)
  target_compile_definitions(${name} PRIVATE ${fault})
  list(APPEND modules ${name})
endforeach()
add_library(thread_limit MODULE thread_limit.c)
target_link_libraries(thread_limit PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(thread_limit PROPERTIES PREFIX "")
list(APPEND modules thread_limit)
set_target_properties(${modules} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(http_stand http_stand.cpp)
target_link_libraries(http_stand PRIVATE replicate_http replicate::replicate)
set_target_properties(http_stand PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(path test_programs.Modules test_programs.Running test_programs.Bots test_programs.Compare test_programs.Options
    test_endings.Log test_endings.Endings test_endings.Limits)
  string(REGEX REPLACE ".*\\." "" case ${path})
  add_test(NAME programs.${case} COMMAND Python3::Interpreter -B -m unittest ${path}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(programs.${case} PROPERTIES TIMEOUT 300)
  set_property(TEST programs.${case} PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_SOURCE_DIR}/test/system/programs
    REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>
    REPLICATE_TEST_MODULES=$<TARGET_FILE_DIR:post_office>)
endforeach()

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
