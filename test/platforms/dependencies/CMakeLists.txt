# Builds the C++ dependencies for a platform for which Debian has no packages of them. SOURCES is a folder in which
# Debian's source packages are unpacked.
cmake_minimum_required(VERSION 3.25)
project(replicate_dependencies LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-w)
# These libraries' sources count on standard headers that they do not name.
add_compile_options(-U_LIBCPP_REMOVE_TRANSITIVE_INCLUDES)

set(FLATBUFFERS_BUILD_FLATC OFF)
set(FLATBUFFERS_BUILD_FLATHASH OFF)
set(FLATBUFFERS_BUILD_TESTS OFF)
set(FLATBUFFERS_LIBCXX_WITH_CLANG OFF)
add_subdirectory(${SOURCES}/flatbuffers flatbuffers)

set(FMT_INSTALL ON)
add_subdirectory(${SOURCES}/fmtlib fmt)

add_subdirectory(${SOURCES}/googletest googletest)

# Boost's own build would take longer to start than this one library takes to compile. Its headers are the same for
# every platform, and are in the prefix already.
file(GLOB sources ${SOURCES}/boost1.81/libs/program_options/src/*.cpp)
add_library(program_options STATIC ${sources})
set_target_properties(program_options PROPERTIES OUTPUT_NAME boost_program_options)
add_library(headers INTERFACE)
target_include_directories(headers SYSTEM INTERFACE ${CMAKE_INSTALL_PREFIX}/include)
target_link_libraries(program_options PUBLIC headers)
install(TARGETS headers program_options EXPORT Boost)
install(EXPORT Boost NAMESPACE Boost:: FILE BoostTargets.cmake DESTINATION lib/cmake/Boost)
file(WRITE ${PROJECT_BINARY_DIR}/BoostConfig.cmake [[
include(${CMAKE_CURRENT_LIST_DIR}/BoostTargets.cmake)
set(Boost_program_options_FOUND TRUE)
]])
include(CMakePackageConfigHelpers)
write_basic_package_version_file(BoostConfigVersion.cmake VERSION 1.81.0 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/BoostConfig.cmake ${PROJECT_BINARY_DIR}/BoostConfigVersion.cmake
  DESTINATION lib/cmake/Boost)
