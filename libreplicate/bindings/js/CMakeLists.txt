# Links the client as the WebAssembly module of the npm package. `./dev web` builds it, and copies it to wasm/.

# replicate_add_wasm_module(NAME [EXPORT...]) makes NAME.js, an ES module, and NAME.wasm. It exports the functions of
# native/exports.txt, and those given.
function(replicate_add_wasm_module name)
  set(native ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/native)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${native}/exports.txt)
  file(STRINGS ${native}/exports.txt exports REGEX "^_")
  list(APPEND exports ${ARGN})
  list(JOIN exports , exports)
  add_executable(${name} EXCLUDE_FROM_ALL ${native}/libc.c)
  target_compile_options(${name} PRIVATE -fno-lto)
  target_link_libraries(${name} PRIVATE replicate::web)
  target_link_options(${name} PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sEXPORTED_FUNCTIONS=${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,wasmMemory,addFunction,removeFunction
    -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile,wasmBinary,print,printErr
    # The package loads the bytes itself in Node, so that a bundler meets no import of Node's.
    -sENVIRONMENT=web,worker
    -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sINITIAL_HEAP=2MB -sSTACK_SIZE=1MB
    -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2 -sAUTO_NATIVE_LIBRARIES=0
    LINKER:--wrap=strtod,--wrap=snprintf,--wrap=exp,--wrap=pow)
endfunction()

replicate_add_wasm_module(replicate_wasm)
# gzip finds more repeats where functions are not inlined into their only callers, and stand in the order of their
# names. That saves 13 kB. The symbol map keeps the names until then, and afterwards decodes a stack trace. -Oz is given
# only to Binaryen, since with it Emscripten would put the functions in another order at the end.
target_link_options(replicate_wasm PRIVATE -O2 -sMALLOC=emmalloc --emit-symbol-map
  LINKER:-mllvm=-inline-threshold=-14950
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20,-Oz,--reorder-functions-by-name)
