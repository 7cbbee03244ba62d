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
    PYTHONPATH=${PROJECT_SOURCE_DIR}/test/e2e
    REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>
    REPLICATE_TEST_MODULES=$<TARGET_FILE_DIR:post_office>)
endforeach()
