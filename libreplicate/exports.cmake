# Writes exports.def, which lists the C API for a linker on Windows. The DLL exports it, and so does a server with the
# static library, for its modules. The sources mark nothing, since a game with the static library should export nothing.
file(GLOB headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/include/replicate/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "EXPORTS\n")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nREP_API [^(;]*[ *]rep_[a-z0-9_]+\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "(rep_[a-z0-9_]+)\\($" found "${declaration}")
    string(APPEND exports "  ${CMAKE_MATCH_1}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT exports.def CONTENT "${exports}")
