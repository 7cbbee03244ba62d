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
  install(FILES examples/cubes/cubes.fbs DESTINATION ${CMAKE_INSTALL_DATADIR}/replicate/schemas)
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

install(EXPORT replicate NAMESPACE replicate:: FILE replicateTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/replicateConfig.cmake.in replicateConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_DATADIR NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(replicateConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/replicateConfig.cmake ${PROJECT_BINARY_DIR}/replicateConfigVersion.cmake
              cmake/FindENet.cmake cmake/FindSodium.cmake cmake/ReplicateModule.cmake cmake/ReplicateSchema.cmake
  DESTINATION ${package_dir})
