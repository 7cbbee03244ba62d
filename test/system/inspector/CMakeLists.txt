find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(game journal meadow)
  replicate_add_schema(${game}_net SCHEMA ${game}.fbs)
  replicate_add_module(${game} ${game}.cpp)
  target_link_libraries(${game} PRIVATE ${game}_net)
  set_target_properties(${game} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

# Debian's Selenium is for its own interpreter, which need not be the first on the path.
function(has_selenium result python)
  execute_process(COMMAND ${python} -c "import selenium" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python_for_browser python3 VALIDATOR has_selenium NO_CACHE)
if(NOT python_for_browser)
  set(python_for_browser Python3::Interpreter)
endif()

foreach(case test_api.Cubes test_api.Demo test_api.Journal test_api.Meadow test_controls.Controls test_focus.Focus
    test_layout.Layout test_page.Cubes test_page.Journal test_page.Meadow test_restarts.Restarts)
  string(REPLACE "test_" "inspector." name ${case})
  add_test(NAME ${name} COMMAND ${python_for_browser} -B -m unittest ${case}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 400)
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_SOURCE_DIR}/test/system/programs
    REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>
    REPLICATE_MEADOW=$<TARGET_FILE:meadow>)
endforeach()
set_tests_properties(inspector.api.Demo inspector.api.Meadow inspector.controls.Controls inspector.focus.Focus
  inspector.layout.Layout inspector.page.Cubes inspector.page.Journal inspector.page.Meadow inspector.restarts.Restarts
  PROPERTIES LABELS long)
