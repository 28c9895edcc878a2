# The Emscripten that `scripts/setup web` installs. Your own project needs only `emcmake`.
set(web ${CMAKE_CURRENT_LIST_DIR}/../../.deps/web)
set(TENON_BORROWED_HIGHWAY ${web}/extras/include/hwy)
# Every object must agree on these. The warning is about the newer Binaryen.
set(CMAKE_CXX_FLAGS_INIT "-fwasm-exceptions -msimd128 -Wno-version-check")
# Emscripten would take a `nodejs` before a `node`, and Debian's is old.
find_program(CMAKE_CROSSCOMPILING_EMULATOR node REQUIRED NO_CMAKE_FIND_ROOT_PATH)
include(${web}/emscripten/lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake)
