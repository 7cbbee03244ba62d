replicate_find_python(python_for_clients "dissononce, enet, flatbuffers")
if(TARGET ${python_for_clients})
  set(python_for_clients $<TARGET_FILE:${python_for_clients}>)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Frozen code cannot be mended for a later compiler's warnings.
add_compile_options(-O0 -Wno-error)

add_subdirectory(patched_cubes)

foreach(release IN LISTS releases)
  # As source, against today's headers and generator.
  file(GLOB program_sources CONFIGURE_DEPENDS ${release}/program*.cpp)
  add_executable(frozen_program_${release} ${program_sources})
  target_link_libraries(frozen_program_${release} PRIVATE frozen_net_${release} replicate::replicate)
  replicate_add_module(frozen_module_${release} ${release}/module.cpp)
  target_link_libraries(frozen_module_${release} PRIVATE frozen_net_${release})

  # As binaries that were built then: these see only the release's own headers.
  set(sdk ${CMAKE_CURRENT_BINARY_DIR}/sdk_${release})
  set(archive ${CMAKE_CURRENT_SOURCE_DIR}/${release}/sdk.tar.xz)
  file(MAKE_DIRECTORY ${sdk}/include)
  add_custom_command(OUTPUT ${sdk}/include/game.net.h
    COMMAND ${CMAKE_COMMAND} -E tar xf ${archive} --touch
    WORKING_DIRECTORY ${sdk} DEPENDS ${archive} VERBATIM)
  add_library(built_sdk_${release} INTERFACE ${sdk}/include/game.net.h)
  target_include_directories(built_sdk_${release} SYSTEM INTERFACE ${sdk}/include)
  add_executable(built_program_${release} ${program_sources})
  target_link_libraries(built_program_${release} PRIVATE built_sdk_${release} $<LINK_ONLY:replicate::replicate>)
  add_library(built_module_${release} MODULE ${release}/module.cpp)
  set_target_properties(built_module_${release} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(built_module_${release} PRIVATE built_sdk_${release})

  set(objects "$<TARGET_OBJECTS:built_program_${release}>;$<TARGET_OBJECTS:built_module_${release}>")
  file(GENERATE OUTPUT objects_${release}.txt CONTENT "$<JOIN:${objects},\n>\n")

  set(environment
    REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>
    REPLICATE_RELEASE=${release}
    REPLICATE_FROZEN=${CMAKE_CURRENT_BINARY_DIR}
    REPLICATE_LIBRARY=$<TARGET_FILE:replicate>
    CC=${CMAKE_C_COMPILER}
    NM=${CMAKE_NM}
    READELF=${CMAKE_READELF}
    CLIENT_PYTHON=${python_for_clients}
    FLATC=$<TARGET_FILE:${flatc_target}>)
  if(TARGET replicate::web)
    list(APPEND environment REPLICATE_WEB_LIBRARY=$<TARGET_FILE:replicate::web>)
  endif()
  # test_mixed.py needs the release's own programs, which only ./dev compat builds.
  replicate_add_python_tests(compatibility.${release} PER CLASS EXCLUDE mixed ENVIRONMENT ${environment})

  add_custom_target(freeze_${release}
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/test/system/programs ${environment}
            $<TARGET_FILE:Python3::Interpreter> -B freeze.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  add_dependencies(freeze_${release}
    frozen_wire_${release} frozen_module_${release} lockstep replicate-client replicate-server)
endforeach()
