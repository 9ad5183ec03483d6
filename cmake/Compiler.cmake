# ingot_compiler, and the program's compile command. They are apart from the core so that only they need SHA-256
# at full speed: from the system on Windows and macOS, and from libcrypto elsewhere.

option(INGOT_BUILD_COMPILER "Build ingot_compiler and `ingot compile`, if libcrypto is found or not needed"
    ${PROJECT_IS_TOP_LEVEL})
include(${CMAKE_CURRENT_LIST_DIR}/IngotModels.cmake)

if(INGOT_BUILD_COMPILER AND NOT WIN32 AND NOT APPLE)
    find_package(OpenSSL QUIET COMPONENTS Crypto)
    if(NOT OpenSSL_FOUND)
        message(STATUS "ingot: no compiler, for want of libcrypto (Debian: libssl-dev)")
    endif()
endif()

if(INGOT_BUILD_COMPILER AND (WIN32 OR APPLE OR OpenSSL_FOUND))
    file(GLOB compiler_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/compiler/*.c)
    add_library(ingot_compiler STATIC ${compiler_sources})
    add_library(ingot::compiler ALIAS ingot_compiler)
    ingot_set_flags(ingot_compiler)
    set_target_properties(ingot_compiler PROPERTIES EXPORT_NAME compiler)
    target_include_directories(ingot_compiler PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(ingot_compiler PRIVATE INGOT_HAVE_MESHOPT=${INGOT_HAVE_MESHOPT})
    if(INGOT_HAVE_MESHOPT)
        target_include_directories(ingot_compiler SYSTEM PRIVATE ${INGOT_MESHOPTIMIZER_INCLUDE_DIR})
    endif()
    target_link_libraries(ingot_compiler PUBLIC ingot)
    if(WIN32)
        target_link_libraries(ingot_compiler PRIVATE bcrypt)
    elseif(NOT APPLE)
        target_include_directories(ingot_compiler SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
        target_link_libraries(ingot_compiler PRIVATE ${OPENSSL_CRYPTO_LIBRARY})
    endif()
endif()

if(TARGET ingot_compiler)
    list(APPEND ingot_cli_libraries ingot_compiler)
else()
    list(APPEND ingot_cli_exclude "/cli/(command_compile\\.c|compile/[^/]*)$")
endif()
