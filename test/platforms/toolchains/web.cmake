# WebAssembly, compiled by Emscripten and run under Node. `./dev web` copies this file beside the folder `prefix`, which
# holds the dependencies, and the link `emscripten`, which leads to the compiler.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/emscripten emscripten)
set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR}/prefix)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/run)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
# conda-forge has no Binaryen of the very version that this Emscripten expects.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wno-version-check)
