# Included after project() in a build that links the codecs of build_codecs, and the C++ runtime, into what it makes.
set(carried ${PROJECT_SOURCE_DIR}/build-codecs/${INGOT_CARRIED_TARGET})
list(PREPEND CMAKE_PREFIX_PATH ${carried})
list(PREPEND CMAKE_FIND_ROOT_PATH ${carried})
add_compile_definitions(SPNG_STATIC UTF8PROC_STATIC)
add_link_options(-static-libgcc LINKER:--gc-sections)
set(OPENSSL_USE_STATIC_LIBS ON)
set(INGOT_REQUIRE_CODECS ON CACHE BOOL "")
set(INGOT_WITH_ASTC OFF CACHE BOOL "")
set(INGOT_WITH_AVIF OFF CACHE BOOL "")

if(WIN32)
    set(CMAKE_SHARED_LIBRARY_PREFIX "")  # ingot.dll is the name that C# and Python look for.
else()
    # The library names -lstdc++, so the linker must come upon the static one first.
    execute_process(COMMAND g++ -print-file-name=libstdc++.a OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/runtime)
    file(CREATE_LINK ${runtime} ${PROJECT_BINARY_DIR}/runtime/libstdc++.a SYMBOLIC)
    add_link_options(-L${PROJECT_BINARY_DIR}/runtime)
endif()
