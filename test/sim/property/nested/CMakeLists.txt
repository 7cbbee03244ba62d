replicate_add_test(nested_property_test
  SOURCES arrival_test.cpp editor.cpp game.cpp image.cpp match.cpp player.cpp replays.cpp secrets.cpp shape.cpp
  LINK replicate::replicate fmt::fmt)
target_compile_definitions(nested_property_test PRIVATE NESTED_SCHEMA="${CMAKE_CURRENT_SOURCE_DIR}/nested.fbs")
# Compiled alone, each file would spend most of its time on the same headers.
set_target_properties(nested_property_test PROPERTIES UNITY_BUILD ON)
if(NOT MSVC)
  target_compile_options(nested_property_test PRIVATE -O1)
endif()
