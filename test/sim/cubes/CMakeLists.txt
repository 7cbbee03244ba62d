replicate_add_test(cubes_test
  SOURCES joining_test.cpp kill_cam_test.cpp play_test.cpp replay_test.cpp rules_test.cpp saving_test.cpp
          spectating_test.cpp
  LINK cubes_client cubes_host replicate::replicate)
replicate_compile_together(cubes_test .)

add_executable(cubes_recording_cost recording_cost.cpp)
target_link_libraries(cubes_recording_cost PRIVATE
  cubes_client cubes_host replicate_bots replicate_cli replicate::replicate)
set_target_properties(cubes_recording_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
# The program fails if a seek lands anywhere but at its tick.
add_test(NAME cubes.recording_cost
  COMMAND cubes_recording_cost ${CMAKE_CURRENT_BINARY_DIR}/cost.rec --seconds 5 --bots 4 --seeks 10 --kill-cams)
