# The C++ programs that `./dev platforms web` runs under Node and in Chromium. They are built as a game would be,
# against an installed copy.
cmake_minimum_required(VERSION 3.25)
project(replicate_web_tests C CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(replicate REQUIRED COMPONENTS web)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
# These programs run for a moment, so the linker does not optimise them.
add_link_options(-Wl,--lto-O0,--lto-CGO0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sAUTO_NATIVE_LIBRARIES=0)

replicate_add_schema(cubes_net SCHEMA ${root}/examples/cubes/cubes.fbs)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE cubes_net replicate::web)

add_executable(bare_transport bare_transport.cpp)
target_include_directories(bare_transport PRIVATE ${root}/libreplicate/web)
target_link_libraries(bare_transport PRIVATE replicate::web)
target_link_options(bare_transport PRIVATE --no-entry -sEXPORTED_RUNTIME_METHODS=ccall)

foreach(program IN ITEMS game bare_transport)
  set_target_properties(${program} PROPERTIES SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY bin)
  target_compile_options(${program} PRIVATE -Wall -Wextra -Werror)
endforeach()

add_subdirectory(${root}/libreplicate/bindings/js js)
add_subdirectory(../values values)
set_target_properties(values_wasm PROPERTIES EXCLUDE_FROM_ALL OFF)

# The tapes and the transcript, which read and write real files.
add_link_options(-sNODERAWFS -sEXIT_RUNTIME)
include(${root}/test/compatibility/FrozenWire.cmake)
replicate_add_schema(film_test_net SCHEMA ${root}/test/sim/film/pad.fbs)
add_subdirectory(${root}/test/platforms platforms)
target_include_directories(transcript PRIVATE ${root}/test)
