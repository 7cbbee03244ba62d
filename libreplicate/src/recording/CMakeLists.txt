# A static library gives a game only the object files that it calls, so a client that plays links no host.
replicate_add_layer(recording
  clip.cpp feed.cpp frame.cpp frame_reader.cpp frame_writer.cpp playback.cpp playback_api.cpp reader.cpp recorder.cpp
  recorder_api.cpp recording.cpp recording_file.cpp states.cpp viewer.cpp recording_generated.h)
set_target_properties(replicate_recording PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(frame.cpp frame_reader.cpp frame_writer.cpp reader.cpp recording.cpp states.cpp viewer.cpp
  PROPERTIES UNITY_GROUP frames)
set_source_files_properties(clip.cpp feed.cpp recorder.cpp recorder_api.cpp PROPERTIES UNITY_GROUP recorder)
set_source_files_properties(playback.cpp playback_api.cpp PROPERTIES UNITY_GROUP playback)
add_custom_command(OUTPUT recording_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums ${PROJECT_SOURCE_DIR}/schemas/recording.fbs
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/recording.fbs)
target_include_directories(replicate_recording SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
