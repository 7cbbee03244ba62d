# The vcpkg port. It builds the checkout that it is in, so it is used as an overlay: --overlay-ports=packaging/vcpkg
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

vcpkg_check_features(OUT_FEATURE_OPTIONS options FEATURES enet REPLICATE_ENET programs REPLICATE_BUILD_PROGRAMS)
if(VCPKG_CROSSCOMPILING)
  set(tools "${CURRENT_HOST_INSTALLED_DIR}/tools")
  list(APPEND options "-DREPLICATE_GENERATOR=${tools}/replicate/replicate-gen${VCPKG_HOST_EXECUTABLE_SUFFIX}"
                      "-DREPLICATE_FLATC=${tools}/flatbuffers/flatc${VCPKG_HOST_EXECUTABLE_SUFFIX}")
endif()

# The programs find the library and the default game by relative paths, so they are installed straight to where vcpkg
# keeps tools. Only their release builds are kept.
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS ${options} -DREPLICATE_BUILD_EXAMPLES=OFF -DREPLICATE_BUILD_TESTS=OFF -DREPLICATE_WEB=OFF
  OPTIONS_RELEASE -DCMAKE_INSTALL_BINDIR=tools/replicate)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/replicate)
vcpkg_replace_string("${CURRENT_PACKAGES_DIR}/share/replicate/replicateConfig.cmake"
  "/../../../share/replicate/schemas" "/schemas")

if(NOT VCPKG_BUILD_TYPE)
  set(debug_pc "${CURRENT_PACKAGES_DIR}/debug/lib/pkgconfig/replicate.pc")
  vcpkg_replace_string("${debug_pc}" [[bindir=${prefix}/bin]] [[bindir=${prefix}/../tools/replicate]])
  vcpkg_clean_executables_in_bin(FILE_NAMES replicate-gen replicate-server replicate-client)
endif()
vcpkg_fixup_pkgconfig()

if(VCPKG_TARGET_IS_WINDOWS)
  file(GLOB dll "${CURRENT_PACKAGES_DIR}/tools/replicate/*replicate.dll")
  if(dll)
    file(COPY ${dll} DESTINATION "${CURRENT_PACKAGES_DIR}/bin")
  endif()
  vcpkg_copy_tool_dependencies("${CURRENT_PACKAGES_DIR}/tools/replicate")
  vcpkg_copy_pdbs()
  # The default game is a module, which the server loads from lib/replicate.
  set(VCPKG_POLICY_ALLOW_DLLS_IN_LIB enabled)
endif()

if(VCPKG_CROSSCOMPILING)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/vcpkg-cmake-wrapper.cmake.in"
    "${CURRENT_PACKAGES_DIR}/share/replicate/vcpkg-cmake-wrapper.cmake" @ONLY)
endif()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
                    "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CMAKE_CURRENT_LIST_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/replicate")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
