# Finds the libraries that replicate::web links: GnuTLS, ngtcp2 with its helper for GnuTLS, and nghttp3. It defines the
# target WebLibraries::WebLibraries, or else names what it lacks in WebLibraries_MISSING. Set WebLibraries_ROOT to
# search another prefix.
set(WebLibraries_MISSING "")
set(WebLibraries_LIBRARIES "")
set(WebLibraries_INCLUDE_DIRS "")

# Each entry has a library, a header, and for a library whose old versions will not do, the least version.
foreach(entry IN ITEMS "ngtcp2_crypto_gnutls;ngtcp2/ngtcp2_crypto_gnutls.h" "ngtcp2;ngtcp2/version.h;0.12"
                       "nghttp3;nghttp3/version.h;0.8" "gnutls;gnutls/gnutls.h;3.7.2")
  list(POP_FRONT entry web_library web_header web_least)
  set(web_prefix WebLibraries_${web_library})
  find_library(${web_prefix}_LIBRARY ${web_library})
  find_path(${web_prefix}_INCLUDE_DIR ${web_header})
  mark_as_advanced(${web_prefix}_LIBRARY ${web_prefix}_INCLUDE_DIR)
  if(NOT ${web_prefix}_LIBRARY OR NOT ${web_prefix}_INCLUDE_DIR)
    list(APPEND WebLibraries_MISSING ${web_library})
    continue()
  endif()
  if(web_least)
    file(STRINGS ${${web_prefix}_INCLUDE_DIR}/${web_header} web_version REGEX "^#define [A-Z0-9]+_VERSION +\"")
    string(REGEX MATCH "[0-9]+\\.[0-9.]+" web_version "${web_version}")
    if(web_version VERSION_LESS web_least)
      list(APPEND WebLibraries_MISSING "${web_library} ${web_least} or later")
    endif()
  endif()
  list(APPEND WebLibraries_LIBRARIES ${${web_prefix}_LIBRARY})
  list(APPEND WebLibraries_INCLUDE_DIRS ${${web_prefix}_INCLUDE_DIR})
endforeach()
list(JOIN WebLibraries_MISSING ", " WebLibraries_MISSING)
string(COMPARE EQUAL "${WebLibraries_MISSING}" "" WebLibraries_COMPLETE)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WebLibraries REQUIRED_VARS WebLibraries_COMPLETE
  REASON_FAILURE_MESSAGE "replicate::web needs ${WebLibraries_MISSING}")

if(WebLibraries_FOUND AND NOT TARGET WebLibraries::WebLibraries)
  add_library(WebLibraries::WebLibraries INTERFACE IMPORTED)
  set_target_properties(WebLibraries::WebLibraries PROPERTIES
    INTERFACE_LINK_LIBRARIES "${WebLibraries_LIBRARIES}" INTERFACE_INCLUDE_DIRECTORIES "${WebLibraries_INCLUDE_DIRS}")
endif()
