find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
replicate_find_python(python "dissononce, enet")

foreach(method honest_bots_play_on_among_hostile_clients a_bot_resumes_from_a_new_address)
  add_test(NAME hostile.${method} COMMAND ${python} -B -m unittest test_hostile.Hostile.test_${method}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(hostile.${method} PROPERTIES TIMEOUT 300 LABELS long
    ENVIRONMENT "REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>;PYTHONPATH=${PROJECT_SOURCE_DIR}/test/system/programs")
endforeach()
