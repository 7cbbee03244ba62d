# Compiles the public headers after <windows.h>, whose macros take many ordinary words.
set(include ${PROJECT_SOURCE_DIR}/libreplicate/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include} ${include}/*.h)
set(all_c)
set(all_cpp)
foreach(header IN LISTS headers)
  string(APPEND all_cpp "#include <${header}>\n")
  if(header MATCHES "/c/")
    string(APPEND all_c "#include <${header}>\n")
  endif()
endforeach()

file(CONFIGURE OUTPUT after_windows.c CONTENT "#include <windows.h>\n${all_c}")
# GCC's standard library removes min and max. Microsoft's leaves them, as it does `small`.
file(CONFIGURE OUTPUT after_windows.cpp CONTENT "#include <bits/stdc++.h>
#include <windows.h>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
${all_cpp}
#include \"transcript.net.h\"
")
add_library(headers_after_windows OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/after_windows.c ${CMAKE_CURRENT_BINARY_DIR}/after_windows.cpp)
target_link_libraries(headers_after_windows PRIVATE transcript_net)
