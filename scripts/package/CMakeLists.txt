# Builds the codecs that the packages carry, as static libraries, from the Debian sources that build_codecs has fetched.
# Those that need no configuring are compiled here; libjpeg-turbo and libwebp go through their own builds.
cmake_minimum_required(VERSION 3.21)
project(carried_codecs LANGUAGES C CXX)
include(ExternalProject)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(sections "-ffunction-sections -fdata-sections")
string(APPEND CMAKE_C_FLAGS " ${sections} -DSPNG_STATIC -DUTF8PROC_STATIC -DZSTD_DISABLE_ASM")
string(APPEND CMAKE_CXX_FLAGS " ${sections}")

# Each pattern starts with the name of a source package.
function(carry library header)
    list(TRANSFORM ARGN PREPEND ${SOURCES}/)
    file(GLOB files ${ARGN})
    add_library(${library} STATIC ${files})
    install(TARGETS ${library} DESTINATION lib)
    install(FILES ${SOURCES}/${header} DESTINATION include)
endfunction()

carry(meshoptimizer meshoptimizer/src/meshoptimizer.h meshoptimizer/src/*.cpp)
carry(deflate libdeflate/libdeflate.h libdeflate/lib/*.c libdeflate/lib/x86/*.c)
target_include_directories(deflate PRIVATE ${SOURCES}/libdeflate)
carry(spng libspng/spng/spng.h libspng/spng/spng.c zlib/[acditz]*.c)  # With zlib, less its functions for files.
target_include_directories(spng PRIVATE ${SOURCES}/zlib)
carry(zstd libzstd/lib/zstd.h libzstd/lib/common/*.c libzstd/lib/compress/*.c libzstd/lib/decompress/*.c)
install(FILES ${SOURCES}/libzstd/lib/zstd_errors.h DESTINATION include)
carry(utf8proc utf8proc/utf8proc.h utf8proc/utf8proc.c)

function(carry_project source)
    ExternalProject_Add(${source} SOURCE_DIR ${SOURCES}/${source}
        CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS=${sections}
        -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX} -DCMAKE_INSTALL_LIBDIR=${CMAKE_INSTALL_PREFIX}/lib
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON ${ARGN})
endfunction()

carry_project(libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON)
set(webp_extras ANIM_UTILS CWEBP DWEBP GIF2WEBP IMG2WEBP VWEBP WEBPINFO LIBWEBPMUX WEBPMUX EXTRAS)
list(TRANSFORM webp_extras REPLACE ".+" "-DWEBP_BUILD_\\0=OFF")
carry_project(libwebp -DWEBP_USE_THREAD=OFF ${webp_extras})
