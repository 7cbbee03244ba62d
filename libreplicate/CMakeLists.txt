# The public headers alone. A game module links only these, and calls the server's copy of the library.
add_library(replicate_headers INTERFACE)
add_library(replicate::headers ALIAS replicate_headers)
target_include_directories(replicate_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# CMake refuses a C++ feature in a folder that has only C.
target_compile_features(replicate_headers INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_link_libraries(replicate_headers INTERFACE Threads::Threads)
if(WIN32)
  # This is empty unless a game module is being linked. See replicate_add_module.
  target_link_libraries(replicate_headers INTERFACE $<TARGET_PROPERTY:REPLICATE_IMPORTS_FROM>)
endif()

# Each layer in src/ is an object library, so that the generator and unit tests link only the layers that they need.
# src/common/ is not a layer: it has only inline headers, which cli/ includes too.
function(replicate_add_layer name)
  add_library(replicate_${name} OBJECT ${ARGN})
  set_target_properties(replicate_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT EMSCRIPTEN)
    set_target_properties(replicate_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_include_directories(replicate_${name} PUBLIC ${PROJECT_SOURCE_DIR}/libreplicate/src)
  target_link_libraries(replicate_${name} PUBLIC replicate_headers Boost::headers fmt::fmt)
  if(NOT MSVC)
    # Fused multiply-adds would round wire values differently from one processor to the next.
    target_compile_options(replicate_${name} PRIVATE -ffp-contract=off)
  endif()
endfunction()

set(layers base schema codec link auth storage host client ring recording)
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()
list(TRANSFORM layers PREPEND replicate_)
# These layers have large translation units. GCC would reach its default limit on inlining before some hot loops.
foreach(layer IN ITEMS codec host client)
  target_compile_options(replicate_${layer} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
endforeach()

add_library(replicate)
add_library(replicate::replicate ALIAS replicate)
# The layers end up inside the library, so an installed copy names only what they link.
set(linked Sodium::Sodium fmt::fmt ${flatbuffers_library} ${CMAKE_DL_LIBS})
get_target_property(links_enet replicate_link REPLICATE_LINKS_ENET)
if(links_enet)
  list(PREPEND linked ENet::ENet)
endif()
target_link_libraries(replicate PUBLIC replicate_headers
  PRIVATE "$<BUILD_INTERFACE:${layers}>" "$<INSTALL_INTERFACE:${linked}>")
if(NOT BUILD_SHARED_LIBS)
  # A game in C must link the C++ runtime too. A project without C++ cannot ask CMake which libraries those are, so
  # they are recorded here: the ones that the C++ compiler links by itself and the C compiler does not.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_DUPLICATES cxx_runtime)
  set_property(TARGET replicate PROPERTY REPLICATE_CXX_RUNTIME ${cxx_runtime})
  list(TRANSFORM cxx_runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
  target_link_libraries(replicate INTERFACE ${cxx_runtime})
endif()
set_target_properties(replicate PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(WIN32)
  include(exports.cmake)
endif()
if(BUILD_SHARED_LIBS AND WIN32)
  target_sources(replicate PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
  # It is libreplicate.dll with every compiler, since bindings load it by that name. Windows ignores case, so
  # replicate.dll would be the same file as the C# assembly.
  set_target_properties(replicate PROPERTIES PREFIX lib)
endif()
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(replicate PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # A thread that looks a name up may outlive its client, so the code must stay when a plug-in is unloaded.
  target_link_options(replicate PRIVATE LINKER:-z,nodelete)
  set_property(TARGET replicate APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
elseif(BUILD_SHARED_LIBS AND APPLE)
  target_link_options(replicate PRIVATE "LINKER:-exported_symbol,_rep_*")
endif()

if(NOT EMSCRIPTEN)
  add_subdirectory(generator)
endif()
replicate_define_generator()
include(${PROJECT_SOURCE_DIR}/cmake/ReplicateSchema.cmake)
