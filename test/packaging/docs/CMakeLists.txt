# The manual's code is compiled with everything else. extract.py says how a page's fixture is written.

set(extracted ${CMAKE_CURRENT_BINARY_DIR}/pages)
file(GLOB fixtures CONFIGURE_DEPENDS pages/*.in)
file(GLOB pages CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/examples/*/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fixtures})

set(sources)
foreach(fixture IN LISTS fixtures)
  cmake_path(GET fixture STEM page)
  file(STRINGS ${fixture} names REGEX "^=== ")
  list(TRANSFORM names REPLACE "^=== " "${extracted}/${page}/")
  list(TRANSFORM names REPLACE "\\.fbs$" ".net.h")
  list(APPEND sources ${names})
endforeach()

add_custom_command(OUTPUT extracted.stamp BYPRODUCTS ${sources}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py $<TARGET_FILE:replicate::gen> ${extracted}
  COMMAND ${CMAKE_COMMAND} -E touch extracted.stamp
  DEPENDS extract.py manual.py replicate::gen ${fixtures} ${pages}
  COMMENT "Extracting the manual's code"
  VERBATIM)
add_custom_target(docs_extracted DEPENDS extracted.stamp)

# One page's code is a test, and is run. The others call functions that nobody defines, and are only compiled.
set(runnable ${extracted}/testing/page.cpp)
list(REMOVE_ITEM sources ${runnable})
replicate_add_test(docs_test SOURCES ${runnable} LINK replicate::replicate)
add_library(docs_code OBJECT ${sources})
target_link_libraries(docs_code PRIVATE replicate::headers)

target_include_directories(docs_code PRIVATE ${extracted}/tutorial ${PROJECT_SOURCE_DIR}/libreplicate/web/include
  ${PROJECT_SOURCE_DIR}/libreplicate/web/browser/include)
target_include_directories(docs_test PRIVATE ${extracted}/README ${PROJECT_SOURCE_DIR})
foreach(target docs_code docs_test)
  add_dependencies(${target} docs_extracted)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -O0 -Wno-unused -Wno-unused-parameter)
  endif()
endforeach()

set(environment REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>)
replicate_find_python(python_for_backend "cryptography, jwt")
if(REPLICATE_INSTALL)
  replicate_add_python_tests(docs PER FILE
    ENVIRONMENT ${environment} REPLICATE_INSTALLED=${installed_prefix} "CXX=${CMAKE_CXX_COMPILER}"
                "CXXFLAGS=${CMAKE_CXX_FLAGS}" "CMAKE_PREFIX_PATH=$<JOIN:${CMAKE_PREFIX_PATH},:>")
  set_tests_properties(docs.tutorial PROPERTIES FIXTURES_REQUIRED installed LABELS long TIMEOUT 600)
else()
  replicate_add_python_tests(docs PER FILE EXCLUDE tutorial ENVIRONMENT ${environment})
endif()
