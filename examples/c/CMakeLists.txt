cmake_minimum_required(VERSION 3.25)
project(cubes_c LANGUAGES C)

find_package(replicate 1 REQUIRED)

add_executable(cubes-c binding.c main.c)
set_target_properties(cubes-c PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_definitions(cubes-c PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(cubes-c PRIVATE replicate::replicate)
