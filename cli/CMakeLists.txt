# The ingot program: every C file here, with a command for each command_NAME.c. An optional part adds to these lists
# before this folder is read:
#   ingot_cli_libraries    further libraries to link
#   ingot_cli_definitions  preprocessor definitions
#   ingot_cli_exclude      regular expressions for sources to leave out

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(WIN32)
    list(APPEND ingot_cli_exclude "_posix\\.c$")
else()
    list(APPEND ingot_cli_exclude "_windows\\.c$")
endif()
foreach(pattern IN LISTS ingot_cli_exclude)
    list(FILTER sources EXCLUDE REGEX "${pattern}")
endforeach()

foreach(source IN LISTS sources)
    if(source MATCHES "/(command_[a-z_]+)\\.c$")
        string(APPEND declarations "extern const cli_command ${CMAKE_MATCH_1};\n")
        string(APPEND addresses "&${CMAKE_MATCH_1}, ")
    endif()
endforeach()
configure_file(commands.c.in commands.c @ONLY)

# The page of `audit --html` becomes the array audit_page_template.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS audit/page.html)
file(READ audit/page.html page HEX)
string(REGEX REPLACE "(..)" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT audit_page.c CONTENT "const char audit_page_template[] = {@page@0};\n" @ONLY)

add_executable(ingot_cli ${sources} ${CMAKE_CURRENT_BINARY_DIR}/commands.c ${CMAKE_CURRENT_BINARY_DIR}/audit_page.c)
add_executable(ingot::cli ALIAS ingot_cli)
ingot_set_flags(ingot_cli)
set_target_properties(ingot_cli PROPERTIES
    OUTPUT_NAME ingot EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The program links the static library, and takes its plumbing from src/base.
target_include_directories(ingot_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
# macOS hides the counts of processors and of pages from a program that asks only for POSIX.
target_compile_definitions(ingot_cli PRIVATE _XOPEN_SOURCE=700 $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE>
    ${ingot_cli_definitions})
target_link_libraries(ingot_cli PRIVATE ingot ${ingot_cli_libraries} ${INGOT_MATH_LIBRARY})

# late_libraries_posix.c stands in for a shared library until it is first called, and the linker then leaves it out.
function(ingot_open_late name library)
    if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT library MATCHES "\\.so$")
        return()
    endif()
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
    if(headers MATCHES "SONAME +([^\n]+)")
        set_property(SOURCE late_libraries_posix.c APPEND PROPERTY
            COMPILE_DEFINITIONS HAS_LATE_LIBRARIES "LATE_${name}=\"${CMAKE_MATCH_1}\"")
        target_include_directories(ingot_cli SYSTEM PRIVATE ${ARGN})
        target_link_libraries(ingot_cli PRIVATE ${CMAKE_DL_LIBS})
        target_link_options(ingot_cli PRIVATE LINKER:--as-needed)
    endif()
endfunction()
foreach(name ASTCENC AVIF DEFLATE JPEG MESHOPTIMIZER SPNG UTF8PROC WEBP ZSTD)
    if("${INGOT_${name}_LIBRARY}" IN_LIST INGOT_CODEC_LIBRARIES)
        ingot_open_late(${name} "${INGOT_${name}_LIBRARY}" ${INGOT_${name}_INCLUDE_DIR})
    endif()
endforeach()
if(TARGET ingot_compiler)
    ingot_open_late(CRYPTO "${OPENSSL_CRYPTO_LIBRARY}" ${OPENSSL_INCLUDE_DIR})
endif()

# The shared C++ runtime would double what is left of the start, and bad_alloc.cpp needs only a few of its functions.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND "stdc++" IN_LIST INGOT_CODEC_LIBRARIES AND NOT INGOT_SANITIZE)
    find_library(INGOT_STATIC_CXX_RUNTIME libstdc++.a PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
    mark_as_advanced(INGOT_STATIC_CXX_RUNTIME)
    if(INGOT_STATIC_CXX_RUNTIME)
        target_link_libraries(ingot_cli PRIVATE ${INGOT_STATIC_CXX_RUNTIME})
        target_link_options(ingot_cli PRIVATE LINKER:--as-needed,--exclude-libs,libstdc++.a)
    endif()
endif()

# On Windows it starts in wmain, and the C runtime expands wildcards. The stack is as large as on Linux.
if(MSVC)
    target_link_options(ingot_cli PRIVATE wsetargv.obj /STACK:8388608)
elseif(WIN32)
    target_link_options(ingot_cli PRIVATE -municode LINKER:--stack,8388608)
endif()
