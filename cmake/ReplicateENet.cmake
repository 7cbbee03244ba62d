# Gives the link layer its ENet. On Linux and its kin no function of ENet is linked by its usual name, so that a game
# may link a fork that has the same names. See src/link/enet/library.h.
#
# The property REPLICATE_LINKS_ENET of replicate_link says whether users of a static Replicate must link ENet too.
set_property(TARGET replicate_link PROPERTY REPLICATE_LINKS_ENET FALSE)
target_include_directories(replicate_link SYSTEM PRIVATE ${ENet_INCLUDE_DIR})
file(REAL_PATH ${ENet_LIBRARY} enet_file)
cmake_path(GET enet_file FILENAME enet_name)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND enet_name MATCHES "^.*\\.so(\\.[0-9]+)?")
  # A shared ENet is loaded at its first use, by the name that carries its major version.
  set(enet_definitions REPLICATE_ENET_FILE="${CMAKE_MATCH_0}")
  cmake_path(GET enet_file PARENT_PATH enet_folder)
  if(NOT enet_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND enet_definitions REPLICATE_ENET_FOLDER="${enet_folder}")
  endif()
  target_link_libraries(replicate_link PRIVATE ${CMAKE_DL_LIBS})
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY)
  # A static ENet becomes a part of the library, with a prefix on each of its names.
  set(enet_definitions REPLICATE_ENET_RENAMED)
  set(enet_object ${CMAKE_CURRENT_BINARY_DIR}/renamed_enet.o)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${enet_file})
  execute_process(COMMAND ${CMAKE_NM} -g -P ${enet_file} OUTPUT_VARIABLE enet_symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\nenet_[A-Za-z0-9_]+" enet_symbols "${enet_symbols}")
  list(REMOVE_DUPLICATES enet_symbols)
  list(TRANSFORM enet_symbols REPLACE "\n(.+)" "--redefine-sym=\\1=replicate_\\1")
  execute_process(COMMAND ${CMAKE_LINKER} -r --whole-archive ${enet_file} -o ${enet_object}.new
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_OBJCOPY} ${enet_symbols} ${enet_object}.new COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${enet_object}.new ${enet_object} ONLY_IF_DIFFERENT)
  target_sources(replicate_link INTERFACE ${enet_object})
else()
  set(enet_definitions "")
  set_property(TARGET replicate_link PROPERTY REPLICATE_LINKS_ENET TRUE)
  target_link_libraries(replicate_link PRIVATE ENet::ENet)
endif()
set_property(SOURCE enet/library.cpp PROPERTY COMPILE_DEFINITIONS ${enet_definitions})
