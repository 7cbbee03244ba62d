# Finds the Python tests of a folder, and gives them to CTest.

function(replicate_can_import result python)
  execute_process(COMMAND ${python} -c "import ${modules}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# replicate_find_python(VARIABLE "module, ...")
#
# Finds an interpreter that has these modules. Debian's Python packages are for its own interpreter, which need not be
# the first on the path.
function(replicate_find_python variable modules)
  find_program(able_python python3 VALIDATOR replicate_can_import NO_CACHE)
  if(NOT able_python)
    set(able_python Python3::Interpreter)
  endif()
  set(${variable} ${able_python} PARENT_SCOPE)
endfunction()

# Reads the names of a file's test methods, and of the classes that define some or inherit some from the same file.
# The file cannot be imported instead, since it needs programs that are not built yet.
function(replicate_scan_python_tests file classes_variable methods_variable)
  file(READ ${file} text)
  string(REGEX MATCHALL "\nclass [A-Za-z0-9_]+(\\([^)]*\\))?|\n    def test[A-Za-z0-9_]*" definitions "\n${text}")
  set(classes)
  set(methods)
  foreach(definition IN LISTS definitions)
    if(definition MATCHES "^\n    def (.*)")
      list(APPEND classes ${class})
      list(APPEND methods ${CMAKE_MATCH_1})
      continue()
    endif()
    string(REGEX MATCHALL "[A-Za-z0-9_.]+" bases "${definition}")
    list(POP_FRONT bases keyword class)
    foreach(base IN LISTS bases)
      if(base IN_LIST classes)
        list(APPEND classes ${class})
      endif()
    endforeach()
  endforeach()
  foreach(kind classes methods)
    list(REMOVE_DUPLICATES ${kind})
    set(${${kind}_variable} ${${kind}} PARENT_SCOPE)
  endforeach()
endfunction()

# replicate_add_python_tests(PREFIX PER FILE|CLASS|METHOD [PYTHON interpreter] [TIMEOUT seconds] [LABELS labels...]
#                            [FIXTURES fixtures...] [ENVIRONMENT NAME=value...] [EXCLUDE topics...])
#
# Adds the tests of every test_TOPIC.py in the calling folder. The next build finds a new file, class or method.
#
# PER says how much each CTest test runs, and so whether it is called PREFIX.TOPIC, PREFIX.TOPIC.Class or
# PREFIX.TOPIC.method. Small tests run side by side and fail by name, but each starts Python and its class afresh.
# The variable python_for_TOPIC, if set, names another interpreter for that file. Every test can import
# system/programs/harness.py.
function(replicate_add_python_tests prefix)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PER;PYTHON;TIMEOUT" "LABELS;FIXTURES;ENVIRONMENT;EXCLUDE")
  if(NOT arg_PYTHON)
    set(arg_PYTHON Python3::Interpreter)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  list(PREPEND arg_ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/test/system/programs)

  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" topic ${file})
    if(topic IN_LIST arg_EXCLUDE)
      continue()
    endif()
    set(python ${arg_PYTHON})
    if(python_for_${topic})
      set(python ${python_for_${topic}})
    endif()

    if(arg_PER STREQUAL "FILE")
      replicate_add_unittest(${prefix}.${topic} test_${topic})
      continue()
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    replicate_scan_python_tests(${file} classes methods)
    if(NOT methods)
      message(FATAL_ERROR "${file} defines no test method")
    elseif(arg_PER STREQUAL "CLASS")
      foreach(class IN LISTS classes)
        replicate_add_unittest(${prefix}.${topic}.${class} test_${topic}.${class})
      endforeach()
    else()
      foreach(method IN LISTS methods)
        string(REGEX REPLACE "^test_?" "${prefix}.${topic}." name ${method})
        replicate_add_unittest(${name} test_${topic} -k "*.${method}")
        set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
      endforeach()
    endif()
  endforeach()
endfunction()

# Adds one CTest test for replicate_add_python_tests, whose variables it reads. The other arguments go to unittest.
function(replicate_add_unittest name)
  add_test(NAME ${name} COMMAND ${python} -B -m unittest -v ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}" FIXTURES_REQUIRED "${arg_FIXTURES}"
    LABELS "${arg_LABELS}" TIMEOUT ${arg_TIMEOUT} FAIL_REGULAR_EXPRESSION "Ran 0 tests")
endfunction()
