# Nothing that is installed names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/replicate)
set(programs replicate-gen)
set_target_properties(replicate_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(replicate-gen PROPERTIES EXPORT_NAME gen)
if(REPLICATE_BUILD_PROGRAMS)
  list(APPEND programs replicate-server replicate-client)
  set_target_properties(replicate-server PROPERTIES EXPORT_NAME server)
  set_target_properties(replicate-client PROPERTIES EXPORT_NAME client)
  install(TARGETS cubes_game LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/replicate)
  install(FILES examples/cubes/cubes.fbs examples/cubes/kill_cam.fbs
    DESTINATION ${CMAKE_INSTALL_DATADIR}/replicate/schemas)
  install(DIRECTORY server/deploy DESTINATION ${CMAKE_INSTALL_DATADIR}/replicate)
endif()

file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET ${programs} APPEND PROPERTY
  INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${lib_from_bin}")

install(TARGETS replicate replicate_headers ${programs} EXPORT replicate INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY libreplicate/include/replicate TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/replicate)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/c examples/minimal examples/python DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples
  PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

install(EXPORT replicate NAMESPACE replicate:: FILE replicateTargets.cmake DESTINATION ${package_dir})
set(schema_dir ${CMAKE_INSTALL_FULL_DATADIR}/replicate/schemas)
file(RELATIVE_PATH schemas_from_package ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/replicate ${schema_dir})
get_target_property(library_type replicate TYPE)
get_target_property(links_enet replicate_link REPLICATE_LINKS_ENET)
set(has_web FALSE)
if(TARGET replicate::web)
  set(has_web TRUE)
endif()
configure_file(cmake/replicateConfig.cmake.in replicateConfig.cmake @ONLY)
write_basic_package_version_file(replicateConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/replicateConfig.cmake ${PROJECT_BINARY_DIR}/replicateConfigVersion.cmake
              cmake/FindENet.cmake cmake/FindSodium.cmake cmake/ReplicateFindBuildTool.cmake
              cmake/ReplicateFindLibrary.cmake cmake/ReplicateModule.cmake cmake/ReplicateSchema.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
foreach(folder BINDIR DATADIR INCLUDEDIR LIBDIR)
  file(RELATIVE_PATH pc_${folder} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${folder}})
endforeach()
# Only one kind of library is installed. So a shared one asks for no other package, not even privately, and a static
# one names all that it needs with or without --static.
set(pc_requires "")
set(pc_libs -lreplicate ${CMAKE_THREAD_LIBS_INIT})
if(library_type STREQUAL "STATIC_LIBRARY")
  set(pc_requires "libsodium fmt flatbuffers")
  if(links_enet)
    string(PREPEND pc_requires "libenet ")
  endif()
  get_property(cxx_runtime TARGET replicate PROPERTY REPLICATE_CXX_RUNTIME)
  list(APPEND cxx_runtime ${CMAKE_DL_LIBS})
  list(TRANSFORM cxx_runtime PREPEND -l REGEX "^[^-/]")
  list(APPEND pc_libs ${cxx_runtime})
endif()
list(JOIN pc_libs " " pc_libs)
configure_file(cmake/replicate.pc.in replicate.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/replicate.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# replicate::web has targets of its own, so that a game which does not use it needs none of its libraries.
if(TARGET replicate::web)
  set_property(TARGET replicate_web APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  install(TARGETS replicate_web EXPORT replicate_web)
  install(EXPORT replicate_web NAMESPACE replicate:: FILE replicateWebTargets.cmake DESTINATION ${package_dir})
  install(DIRECTORY libreplicate/web/include/replicate TYPE INCLUDE)
  set(pc_web_requires "")
  if(library_type STREQUAL "STATIC_LIBRARY" AND NOT EMSCRIPTEN)
    install(FILES cmake/FindWebLibraries.cmake DESTINATION ${package_dir})
    set(pc_web_requires "libngtcp2_crypto_gnutls libngtcp2 libnghttp3 gnutls")
  endif()
  configure_file(cmake/replicate-web.pc.in replicate-web.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/replicate-web.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
