foreach(game caves journal meadow)
  replicate_add_schema(${game}_net SCHEMA ${game}.fbs)
  replicate_add_module(${game} ${game}.cpp)
  target_link_libraries(${game} PRIVATE ${game}_net)
  set_target_properties(${game} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

replicate_find_python(python selenium)
replicate_add_python_tests(inspector PER CLASS PYTHON ${python} LABELS long TIMEOUT 400
  ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server> REPLICATE_MEADOW=$<TARGET_FILE:meadow>)
# These need no browser and no large world, so the sanitizer run keeps them.
set_tests_properties(inspector.api.Cubes inspector.api.Journal inspector.api.Realm inspector.spaces.Api PROPERTIES LABELS "")
