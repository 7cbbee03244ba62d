# CPack runs this on the staged files. Debian looks for a package's licence under one name.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(docs "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share/doc/replicate")
  file(RENAME "${docs}/LICENSE" "${docs}/copyright")
endif()
