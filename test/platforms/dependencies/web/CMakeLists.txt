# Builds the library's dependencies for WebAssembly, as small as they can be. SOURCES is a folder in which Debian's
# source packages are unpacked.
cmake_minimum_required(VERSION 3.25)
project(replicate_web_dependencies LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-w -Oz -DNDEBUG)

set(FLATBUFFERS_BUILD_FLATC OFF)
set(FLATBUFFERS_BUILD_FLATHASH OFF)
set(FLATBUFFERS_BUILD_TESTS OFF)
set(FLATBUFFERS_LIBCXX_WITH_CLANG OFF)
add_subdirectory(${SOURCES}/flatbuffers flatbuffers)

set(FMT_INSTALL ON)
set(FMT_OS OFF)
add_subdirectory(${SOURCES}/fmtlib fmt)
# Without these, every program that formats text links std::locale, and the code for numbers of 128 bits.
target_compile_definitions(fmt PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','" FMT_USE_LONG_DOUBLE=0 FMT_USE_INT128=0)
target_compile_options(fmt PRIVATE -flto)

# Debian's source of libsodium has no configure script. These are the portable parts that the library calls.
set(sodium ${SOURCES}/libsodium/src/libsodium)
set(sources
  crypto_aead/chacha20poly1305/sodium/aead_chacha20poly1305.c
  crypto_auth/hmacsha256/auth_hmacsha256.c
  crypto_core/ed25519/core_ed25519.c crypto_core/ed25519/ref10/ed25519_ref10.c
  crypto_generichash/crypto_generichash.c crypto_generichash/blake2b/ref/blake2b-compress-ref.c
  crypto_generichash/blake2b/ref/blake2b-ref.c crypto_generichash/blake2b/ref/generichash_blake2b.c
  crypto_hash/sha256/cp/hash_sha256_cp.c crypto_hash/sha512/cp/hash_sha512_cp.c
  crypto_onetimeauth/poly1305/onetimeauth_poly1305.c crypto_onetimeauth/poly1305/donna/poly1305_donna.c
  crypto_scalarmult/curve25519/scalarmult_curve25519.c crypto_scalarmult/curve25519/ref10/x25519_ref10.c
  crypto_sign/crypto_sign.c crypto_sign/ed25519/ref10/keypair.c crypto_sign/ed25519/ref10/open.c
  crypto_sign/ed25519/ref10/sign.c
  crypto_stream/chacha20/stream_chacha20.c crypto_stream/chacha20/ref/chacha20_ref.c
  crypto_verify/sodium/verify.c
  sodium/codecs.c sodium/core.c sodium/utils.c)
list(TRANSFORM sources PREPEND ${sodium}/)
add_library(sodium STATIC ${sources})
set_target_properties(sodium PROPERTIES C_STANDARD 11)
target_compile_definitions(sodium PRIVATE CONFIGURED NATIVE_LITTLE_ENDIAN)
target_include_directories(sodium PRIVATE ${sodium}/include/sodium ${SOURCES}/libsodium/builds/msvc)
# libsodium calls each algorithm through a table of functions. Only link-time optimisation drops the entries that are
# never called, one of which holds 30 kB of constants.
target_compile_options(sodium PRIVATE -flto)
install(TARGETS sodium)
install(DIRECTORY ${sodium}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN private EXCLUDE)
install(FILES ${SOURCES}/libsodium/builds/msvc/version.h DESTINATION include/sodium)
