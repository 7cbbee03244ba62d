# Each public header compiles alone, and in the dialects that engines are built in.
set(include ${PROJECT_SOURCE_DIR}/libreplicate/include)
set(web_include ${PROJECT_SOURCE_DIR}/libreplicate/web/include)
file(GLOB c_headers CONFIGURE_DEPENDS ${include}/replicate/c/*.h ${web_include}/replicate/c/*.h)
file(GLOB cxx_headers CONFIGURE_DEPENDS ${include}/replicate/*.h ${web_include}/replicate/*.h)

# The compiler takes each of its files apart from the others.
function(add_header_test name headers)
  set(sources)
  foreach(header IN LISTS headers)
    string(REGEX REPLACE ".*/include/" "" included ${header})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${included}.use)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <${included}>\n#include <${included}>\n")
    list(APPEND sources ${source})
  endforeach()
  add_test(NAME headers.${name} COMMAND ${ARGN} -fsyntax-only -Wall -Wextra -pedantic -Werror -I${include}
    -I${web_include} ${sources})
  set_tests_properties(headers.${name} PROPERTIES LABELS long TIMEOUT 600)
endfunction()

add_header_test(c99 "${c_headers}" ${CMAKE_C_COMPILER} -x c -std=c99 -Wstrict-prototypes)
add_header_test(c_as_cxx11 "${c_headers}" ${CMAKE_CXX_COMPILER} -x c++ -std=c++11)
add_header_test(cxx20 "${cxx_headers}" ${CMAKE_CXX_COMPILER} -x c++ -std=c++20)
find_path(X11_HEADERS X11/Xlib.h)
if(X11_HEADERS)
  add_header_test(cxx20_after_xlib "${include}/replicate/dispatch.h;${include}/replicate/ring.h;${include}/replicate/inspect.h"
    ${CMAKE_CXX_COMPILER} -x c++ -std=c++20 -include ${X11_HEADERS}/X11/Xlib.h)
endif()
add_header_test(cxx20_without_exceptions_or_rtti "${cxx_headers}"
  ${CMAKE_CXX_COMPILER} -x c++ -std=c++20 -fno-exceptions -fno-rtti)
