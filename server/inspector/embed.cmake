# cmake -DFILES=a;b -DOUTPUT=page.cpp -P embed.cmake
#
# Writes the source that defines page_files(). index.html is served at "/", and each other file under its name.
set(type.css "text/css; charset=utf-8")
set(type.html "text/html; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

set(index 0)
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file EXTENSION LAST_ONLY extension)
  if(NOT DEFINED type${extension})
    message(FATAL_ERROR "${file} has no content type; add one to ${CMAKE_CURRENT_LIST_FILE}")
  endif()
  if(name STREQUAL "index.html")
    set(name "")
  endif()
  # Characters, since compilers limit the length of a string.
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "constexpr char kFile${index}[] = {${bytes}};\n")
  string(APPEND entries "  {\"/${name}\", \"${type${extension}}\", {kFile${index}, sizeof(kFile${index})}},\n")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE ${OUTPUT} "#include \"server/inspector/page.h\"
namespace replicate::server::inspector {
${arrays}constexpr PageFile kFiles[] = {
${entries}};
std::span<const PageFile> page_files() { return kFiles; }
}
")
