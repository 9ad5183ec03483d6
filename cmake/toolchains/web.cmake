# WebAssembly with threads, by Debian's Emscripten. Tests run under Node, on the real file system.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch CACHE STRING "")
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT -pthread)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O1 -sNODERAWFS -sPTHREAD_POOL_SIZE=8 -sINITIAL_MEMORY=1024MB -sEXIT_RUNTIME")
