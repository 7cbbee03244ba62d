# This machine, with Clang and libc++, which is the standard library of macOS, iOS and Android. `./dev platforms` copies
# this file beside the folder `prefix`. That holds libc++, and the C++ dependencies built with it.
set(CMAKE_C_COMPILER clang-16)
set(CMAKE_CXX_COMPILER clang++-16)

set(CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/prefix)
set(llvm ${CMAKE_CURRENT_LIST_DIR}/prefix/usr/lib/llvm-16)
# The macro makes an error of any use of a standard header that only another standard header brings in.
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem ${llvm}/include/c++/v1 -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES")
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "-stdlib=libc++ -Qunused-arguments -L${llvm}/lib -Wl,--disable-new-dtags,-rpath,${llvm}/lib")
endforeach()
