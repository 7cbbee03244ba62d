# A stranger's project. The tests copy it out of the checkout, with the schema and main.cpp of examples/minimal.
#
#   WAY        find_package, FetchContent or add_subdirectory
#   FROM       the git URL, or the source folder
#   LANGUAGE   C or CXX
#   COMPONENT  one that find_package must provide
#   FAST_MATH  asks for fast math in each way that reaches a subdirectory, beside CMAKE_CXX_FLAGS
cmake_minimum_required(VERSION 3.16) # Older than Replicate's, so its functions cannot lean on our policies.
project(game LANGUAGES ${LANGUAGE})
enable_testing()

if(FAST_MATH)
  add_compile_options(-ffinite-math-only -ffp-contract=fast)
  add_library(game_options INTERFACE)
  target_compile_options(game_options INTERFACE -funsafe-math-optimizations)
  link_libraries($<BUILD_INTERFACE:game_options>)
endif()

if(WAY STREQUAL "find_package")
  find_package(replicate 1.0 REQUIRED ${COMPONENT})
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(replicate GIT_REPOSITORY ${FROM} GIT_TAG snapshot)
  FetchContent_MakeAvailable(replicate)
else()
  # In FetchContent's build folder, so that the library is compiled once for both.
  add_subdirectory(${FROM} _deps/replicate-build)
endif()

if(NOT EXISTS ${replicate_SCHEMA_DIR}/replicate.fbs)
  message(FATAL_ERROR "replicate.fbs is not in '${replicate_SCHEMA_DIR}'")
endif()
foreach(variable CMAKE_BUILD_TYPE CMAKE_CXX_STANDARD CMAKE_MODULE_PATH CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  if(${variable})
    message(FATAL_ERROR "${variable} has leaked into this project")
  endif()
endforeach()

if(LANGUAGE STREQUAL "C")
  add_executable(c_game main.c)
  target_link_libraries(c_game PRIVATE replicate::replicate)
  if(COMPONENT STREQUAL "web")
    add_executable(web_game web.c)
    target_link_libraries(web_game PRIVATE replicate::web)
  endif()
  return()
endif()

replicate_add_schema(game_net SCHEMA minimal.fbs)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE game_net replicate::replicate)

if(FAST_MATH)
  replicate_add_schema(fast_math_net SCHEMA fast_math.fbs)
  add_executable(fast_math fast_math.cpp)
  target_link_libraries(fast_math PRIVATE fast_math_net replicate::replicate)
endif()

if(TARGET replicate::server)
  replicate_add_module(game_module module.cpp)
  target_link_libraries(game_module PRIVATE game_net)
  add_custom_target(serve
    COMMAND replicate::server --game $<TARGET_FILE:game_module> --listen 127.0.0.1:0 --dump world.jsonl
    DEPENDS game_module)
endif()
